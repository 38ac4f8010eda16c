"""The peers' side of shrink-quality.ts: trains an outside model on all rows and on the kept ones, and prints its losses."""

import json
import sys
from typing import Any

import numpy as np
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC


def model_of(classifier: str, parameters: dict[str, float]) -> Any:
    """With the library's defaults, but for what shrink says that it tuned."""
    if classifier == "svm":
        return make_pipeline(MinMaxScaler(), SVC(**parameters))
    if classifier == "boosting":
        return LGBMClassifier(min_child_samples=int(parameters["minLeafRows"]), n_jobs=1, verbose=-1)
    return RandomForestClassifier(random_state=1)


def scores(case: dict[str, Any], rows: list[int] | slice) -> np.ndarray:
    train, test = case["train"], case["test"]
    model = model_of(case["classifier"], case["parameters"])
    model.fit(np.reshape(train["x"], (len(train["y"]), -1))[rows], np.array(train["y"])[rows])
    predicted = model.predict(np.reshape(test["x"], (len(test["y"]), -1)))
    return 100 * np.array([metric(test["y"], predicted) for metric in (accuracy_score, balanced_accuracy_score)])


with open(sys.argv[1]) as file:
    given = json.load(file)
print(json.dumps(list(scores(given, slice(None)) - scores(given, given["kept"]))))
