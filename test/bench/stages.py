"""The peers' side of stages.ts: reads files of one fold each, and prints the least CPU milliseconds of each stage."""

import json
import sys
import time
import warnings

sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
import sweep  # First, since it limits the libraries to one thread.

import numpy as np
from imblearn.under_sampling import RepeatedEditedNearestNeighbours, TomekLinks
from sklearn import set_config
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def k_means(train, _):
    x, y = train
    for label in np.unique(y):
        rows = x[y == label]
        KMeans(max(1, round(0.1 * len(rows))), init="random", n_init=1, max_iter=100, tol=0, random_state=0).fit(rows)


def logistic(tolerance):
    model = make_pipeline(StandardScaler(), LogisticRegression(tol=tolerance, max_iter=10_000))
    return lambda train, test: model.fit(*train).score(*test)


STAGES = {
    **sweep.CLASSIFIERS["tuned"],
    "glm": logistic(1e-4),
    "glm, peer as tight": logistic(1e-5),
    "enn": lambda train, _: sweep.SELECTORS["enn"](train),
    "renn": lambda train, _: RepeatedEditedNearestNeighbours(sampling_strategy="all", kind_sel="mode").fit_resample(*train),
    "tomek": lambda train, _: TomekLinks(sampling_strategy="all").fit_resample(*train),
    "k-means": k_means,
}


def least_ms(stage, train, test):
    times = []
    while len(times) < 3 and sum(times) < 2000:
        began = time.process_time()
        stage(train, test)
        times.append(1000 * (time.process_time() - began))
    return min(times)


def measure(path):
    with open(path) as file:
        train, test = [(np.reshape(part["x"], (part["rows"], -1)).astype(float), np.array(part["y"])) for part in json.load(file)]
    return {name: least_ms(stage, train, test) for name, stage in STAGES.items()}


warnings.simplefilter("ignore")
set_config(assume_finite=True, skip_parameter_validation=True)
print(json.dumps([measure(path) for path in sys.argv[2:]]))
