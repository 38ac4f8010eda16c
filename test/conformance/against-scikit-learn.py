"""scikit-learn's side of against-scikit-learn.ts: reads trials and files of folds, prints accuracies and CPU times as JSON."""

import json
import sys
import time
import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits


def glm(train, test, _):
    return 100 * make_pipeline(StandardScaler(), LogisticRegression(max_iter=10_000)).fit(*train).score(*test)


def naive_bayes(train, test, _):
    x, y = train
    model = GaussianNB().fit(x, y)
    deviations = np.nan_to_num([x[y == label].std(axis=0, ddof=1) for label in model.classes_])
    model.var_ = deviations.clip(min=0.001) ** 2
    return 100 * model.score(*test)


def random_forest(train, test, fold):
    drawn = train[0].shape[1].bit_length()
    model = RandomForestClassifier(criterion="entropy", max_features=drawn, random_state=fold["fold"])
    return 100 * model.fit(*train).score(*test)


def svm(train, test, _, **params):
    return 100 * SVC(**params).fit(*train).score(*test)


def k_means(train, _, fold):
    x, y = train
    start = np.array(fold["start"])
    for label in np.unique(y):
        centres = x[start[y[start] == label]]
        KMeans(len(centres), init=centres, n_init=1, max_iter=100, tol=0).fit(x[y == label])


METHODS = {"glm": glm, "naive-bayes": naive_bayes, "random-forest": random_forest, "svm": svm, "k-means": k_means}


def measure(fold):
    train, test = [(np.reshape(fold[part]["x"], (fold[part]["rows"], -1)).astype(float), np.array(fold[part]["y"])) for part in ("train", "test")]
    results = {}
    for trial in json.loads(sys.argv[1]):
        began = time.process_time()
        accuracy = METHODS[trial["method"]](train, test, fold, **trial["params"])
        results[trial["label"]] = {"accuracy": accuracy, "ms": 1000 * (time.process_time() - began)}
    return results


warnings.simplefilter("ignore")
with threadpool_limits(1):
    print(json.dumps([[measure(fold) for fold in json.load(open(path))] for path in sys.argv[2:]]))
