"""The data and the peer of large.ts."""

import json
import resource
import sys
import time

import numpy as np


def write(path: str, kind: str, rows: str, columns: str) -> None:
    """Pure noise, two Gaussian classes that overlap, or the first rows of another file."""
    if kind.endswith(".npz"):
        with np.load(kind) as source:
            x, y = source["X"][: int(rows)], source["y"][: int(rows)]
    else:
        random = np.random.default_rng(1)
        y = random.integers(0, 2, int(rows))
        x = random.standard_normal((int(rows), int(columns)), np.float32 if kind == "noise" else np.float64)
        if kind == "overlap":
            x += 2.56 / np.sqrt(int(columns)) * y[:, None]
    np.savez(path, X=x, y=y)


def enn(path: str) -> None:
    """Wilson's rule on columns scaled to [0, 1], by FAISS's exact search. Only the search is timed."""
    import faiss

    with np.load(path) as source:
        x, y = source["X"].astype(np.float32), source["y"]
    x -= x.min(axis=0)
    x /= np.maximum(x.max(axis=0), np.finfo(np.float32).tiny)
    start = time.perf_counter()
    _, found = faiss.knn(x, x, 4)
    seconds = time.perf_counter() - start
    votes = (y[found[:, 1:], None] == np.arange(y.max() + 1)).sum(axis=1)
    kept = np.flatnonzero(votes.argmax(axis=1) == y).tolist()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps({"seconds": seconds, "megabytes": megabytes, "kept": kept}))


if sys.argv[1] == "write":
    write(*sys.argv[2:])
else:
    enn(sys.argv[2])
