"""LightGBM's side of against-lightgbm.ts: reads a folder of folds, prints accuracies and CPU times as JSON."""

import json
import sys
import time

import numpy as np
from lightgbm import LGBMClassifier
from threadpoolctl import threadpool_limits


def read(fold, part):
    y = np.fromfile(f"{sys.argv[1]}/{fold}.{part}.y", np.int32)
    return np.fromfile(f"{sys.argv[1]}/{fold}.{part}.x").reshape(len(y), -1), y


def measure(fold):
    train, (x, y) = read(fold, "train"), read(fold, "test")
    began = time.process_time()
    predicted = LGBMClassifier(n_jobs=1, verbose=-1).fit(*train).predict(x)
    ms = 1000 * (time.process_time() - began)
    return {"boosting": {"accuracy": 100 * np.mean(predicted == y), "ms": ms}}


with threadpool_limits(1):
    print(json.dumps([measure(fold) for fold in range(int(sys.argv[2]))]))
