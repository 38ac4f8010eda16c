"""The peers' side of baselines.ts: prints the least CPU milliseconds of each selector on each fold's file."""

import json
import os
import sys
import time
import warnings

for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{library}_NUM_THREADS"] = "1"

import numpy as np
from apricot import FacilityLocationSelection
from imblearn.under_sampling import NearMiss, NeighbourhoodCleaningRule, OneSidedSelection

warnings.simplefilter("ignore")


def facility_location(x, y):
    for label in np.unique(y):
        rows = x[y == label]
        FacilityLocationSelection(max(1, round(0.1 * len(rows))), optimizer="lazy").fit(rows)


SELECTORS = {
    "near-miss": NearMiss().fit_resample,
    "oss": OneSidedSelection(random_state=0).fit_resample,
    "ncr": NeighbourhoodCleaningRule().fit_resample,
    "facility-location": facility_location,
}


def least_ms(select, x, y):
    times = []
    while len(times) < 3 and sum(times) < 2000:
        start = time.process_time()
        select(x, y)
        times.append(1000 * (time.process_time() - start))
    return min(times)


def times_on(path):
    with open(path) as file:
        train, _ = json.load(file)
    x, y = np.reshape(train["x"], (train["rows"], -1)), np.array(train["y"])
    return {name: least_ms(select, x, y) for name, select in SELECTORS.items()}


print(json.dumps([times_on(path) for path in sys.argv[1:]]))
