"""`write FOLDER` makes the fixtures in fixtures/typed, but for two that Polars made from the CSV files.

`check FOLDER` reads back what typed-formats.test.ts wrote.
"""

import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

ROWS = 40
FIXTURES = Path(__file__).parent / "fixtures" / "typed"
random = np.random.default_rng(1)
X = random.integers(-8, 8, (ROWS, 4)) / 4
y = random.integers(0, 3, ROWS)


def frame() -> pd.DataFrame:
    columns = {
        "size": np.where(np.arange(ROWS) % 7 == 3, np.nan, X[:, 0]),
        "legs": pd.array([None if row % 9 == 2 else row % 5 - 1 for row in range(ROWS)], dtype="Int64"),
        "single": X[:, 1].astype(np.float32),
        "flag": X[:, 2] > 0,
        "level": pd.Categorical(random.choice(["high", "low"], ROWS), ["low", "mid", "high"], ordered=True),
        "town": [None if row == 5 else ["Łódź", "Bern", "Cork"][row % 3] for row in range(ROWS)],
        "label": y,
    }
    return pd.DataFrame(columns, index=np.arange(ROWS) ** 2)


def write(folder: Path) -> None:
    table = frame()
    table.to_csv(folder / "frame.csv", index=False)
    table.to_parquet(folder / "frame-snappy.parquet")
    table.to_parquet(folder / "frame-zstd.parquet", compression="zstd", row_group_size=25, data_page_version="2.0")
    table.to_parquet(folder / "frame-gzip.parquet", compression="gzip", use_dictionary=False)
    odd = {
        "key": pa.array([2**62 + row // 4 for row in range(ROWS)]),
        "when": pa.array(np.arange(ROWS) * 10**15 + 7, pa.timestamp("ns", "UTC")),
        "price": pa.array([Decimal(row % 6) / 100 for row in range(ROWS)], pa.decimal128(30, 2)),
        "tokens": [[1] * (row % 4) for row in range(ROWS)],
        "meta": [{"a": row, "b": ["x"]} if row % 3 else None for row in range(ROWS)],
        "vector": [None if row == 1 else [None if row == 2 else X[row, 0], X[row, 1]] for row in range(ROWS)],
        "label": y,
    }
    pq.write_table(pa.table(odd), folder / "odd.parquet", compression="none", data_page_size=64, write_batch_size=8)

    matrix = pd.DataFrame(X, columns=["x1", "x2", "x3", "x4"]).assign(y=y)
    matrix.to_csv(folder / "matrix.csv", index=False)
    pd.DataFrame({"topic": y, "embedding": list(X.astype(np.float32))}).to_parquet(folder / "matrix-lists.parquet")
    np.savez(folder / "matrix.npz", X=X, y=y, patient=np.arange(ROWS) // 4 + 2**60)
    np.savez_compressed(folder / "matrix-images.npz", X=X.astype(np.float16).reshape(-1, 2, 2), y=y.astype("U3"))
    np.savez(folder / "matrix-fortran.npz", X=np.asfortranarray(X.astype(">f4")), y=y.astype(np.uint8)[:, None])
    np.savez(folder / "objects.npz", X=X[:2], y=np.array(["a", "b"], dtype=object))
    np.save(folder / "matrix.npy", X.astype(np.float32))
    np.save(folder / "labels.npy", y.astype(np.int32))
    np.savetxt(folder / "labels.txt", y)
    dump_svmlight_file(X, y, str(folder / "matrix.libsvm"), zero_based=False, comment="for a test")


def check(folder: Path) -> None:
    kept = np.arange(1, ROWS, 2)
    for path in FIXTURES.glob("*.parquet"):
        original, copy = pq.read_table(path).take(kept), pq.read_table(folder / path.name)
        assert copy.schema == original.schema, path
        assert copy.to_pylist() == original.to_pylist(), path
    # Polars reads a categorical only from a dictionary page.
    assert pq.read_metadata(folder / "polars-frame.parquet").row_group(0).column(4).has_dictionary_page
    for name in ["frame-snappy.parquet", "frame-zstd.parquet"]:
        pd.testing.assert_frame_equal(pd.read_parquet(folder / name), pd.read_parquet(FIXTURES / name).iloc[kept])
    for path in FIXTURES.glob("matrix*.npz"):
        for name, array in np.load(path).items():
            expected = array[kept].astype(array.dtype.newbyteorder("<"))
            np.testing.assert_array_equal(np.load(folder / path.name)[name], expected, strict=True)

    converted = np.load(folder / "from-csv.npz")
    lists = pd.read_parquet(folder / "from-npz.parquet")
    sparse, sparse_y = load_svmlight_file(folder / "from-csv.libsvm")
    copied, copied_y = load_svmlight_file(folder / "matrix.libsvm")
    for found_x, found_y, x_type, y_type in [
        (np.load(folder / "matrix.npy"), np.load(folder / "matrix-labels.npy"), np.float32, np.int32),
        (converted["X"], converted["y"], np.float64, np.int64),
        (np.stack(lists["X"]), lists["y"].to_numpy(), np.float64, np.int64),
        (sparse.toarray(), sparse_y, np.float64, np.float64),
        (copied.toarray(), copied_y, np.float64, np.float64),
    ]:
        np.testing.assert_array_equal(found_x, X[kept].astype(x_type), strict=True)
        np.testing.assert_array_equal(found_y, y[kept].astype(y_type), strict=True)
    from_csv = pd.read_parquet(folder / "from-csv.parquet")
    expected = pd.read_csv(FIXTURES / "frame.csv", dtype={"flag": str}).iloc[kept].reset_index(drop=True)
    pd.testing.assert_frame_equal(from_csv, expected)


if __name__ == "__main__":
    {"write": write, "check": check}[sys.argv[1]](Path(sys.argv[2]))
