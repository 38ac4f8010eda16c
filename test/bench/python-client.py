"""What a call from Python adds to the work on 100,000 x 20. python-client.ts starts it."""

import statistics
import subprocess
import tempfile
import time

import numpy as np
import pandas as pd
import protosift


def seconds(work):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return f"{statistics.median(times):.2f}"


X = np.random.default_rng(1).normal(size=(100_000, 20))
y = (X[:, 0] > 0).astype(int)
frame, names = pd.DataFrame(X).add_prefix("c"), pd.Series(np.array(["no", "yes"])[y])
selector = protosift.Selector("random", keep=0.1)
with tempfile.TemporaryDirectory() as folder:
    np.savez(f"{folder}/data.npz", X=X, y=y)
    command = ["protosift", "select", f"{folder}/data.npz", "--method", "random", "--set", "keep=0.1", "--indices"]
    rows = subprocess.run(command, capture_output=True, check=True).stdout.split()
    for given in (X, y), (frame, names):
        assert selector.fit(*given).sample_indices_.tolist() == list(map(int, rows))
    print("| command (s) | from arrays (s) | from a frame (s) |\n| --: | --: | --: |")
    alone = seconds(lambda: subprocess.run(command, capture_output=True))
    print(f"| {alone} | {seconds(lambda: selector.fit(X, y))} | {seconds(lambda: selector.fit(frame, names))} |")
