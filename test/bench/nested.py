"""The yardstick under nested tuning, as fast as we could make Python. It prints what sweep.py does.

Five inner folds score the whole grid in the `tuned` way, and the outer fold fits only the winning cells.
"""

import json
import sys
import warnings
from collections import defaultdict

sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
import sweep  # First, since it limits the libraries to one thread.

import numpy as np
from joblib import Parallel, delayed
from sklearn import set_config
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import MinMaxScaler

GRIDS = {"KS": sweep.KS, "TREES": sweep.TREES, "GAMMAS": sweep.GAMMAS, "COSTS": sweep.COSTS}
CELLS = {
    "knn": [{"KS": [k]} for k in sweep.KS],
    "naive-bayes": [{}],
    "random-forest": [{"TREES": [trees]} for trees in sweep.TREES],
    "svm": [{"GAMMAS": [gamma], "COSTS": [cost]} for gamma in sweep.GAMMAS for cost in sweep.COSTS],
}


def splits(data, folds):
    return StratifiedKFold(folds, shuffle=True, random_state=0).split(*data)


def reductions(data, train, test):
    x, y = data
    scale = MinMaxScaler().fit(x[train]).transform
    for selector, select in sweep.SELECTORS.items():
        yield selector, select((scale(x[train]), y[train])), (scale(x[test]), y[test])


def score(classifier, kept, held_out, grids):
    vars(sweep).update(grids)
    return sweep.CLASSIFIERS["tuned"][classifier](kept, held_out)


def run_fold(data, train, test):
    warnings.simplefilter("ignore")
    set_config(assume_finite=True, skip_parameter_validation=True)
    inside = data[0][train], data[1][train]
    totals = defaultdict(float)
    for split in splits(inside, 5):
        for selector, *rows in reductions(inside, *split):
            for classifier in (name for name, cells in CELLS.items() if len(cells) > 1):
                totals[selector, classifier] += np.array(score(classifier, *rows, GRIDS))
    return {
        f"{selector}/{classifier}": score(classifier, *rows, cells[np.argmax(totals[selector, classifier])])[0]
        for selector, *rows in reductions(data, train, test)
        for classifier, cells in CELLS.items()
    }


jobs = [(data, *split) for data in map(sweep.read, sys.argv[2:]) for split in splits(data, sweep.STUDY["folds"])]
done = Parallel(-1)(delayed(run_fold)(*job) for job in jobs)
print(json.dumps({"accuracy": {pair: np.mean([fold[pair] for fold in done]) for pair in done[0]}}))
