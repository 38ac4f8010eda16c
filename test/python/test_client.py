import os
import subprocess
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import protosift
from pandas.testing import assert_frame_equal, assert_series_equal
from protosift import Selector


def command(*arguments):
    return subprocess.run(["protosift", *arguments], capture_output=True, check=True, text=True).stdout


def table(rows=120):
    random = np.random.default_rng(1)
    kind = np.arange(rows) % 3
    X = pd.DataFrame(
        {
            "size": 2 * kind + random.random(rows),
            "light": random.random(rows).astype("float32").round(1) // 0.25,
            "count": pd.array([None, *random.integers(0, 9, rows - 1)], "Int64"),
            "ward": pd.Categorical(random.choice(["w10", "w2", "w1"], rows)),
            "city": [None, *random.choice(["Łódź", "Oslo"], rows - 1)],
            "paid": random.random(rows) < 0.5,
        }
    ).set_axis([f"case {row}" for row in range(rows)])
    return X, pd.Series(np.array(["c10", "c2", "c1"])[kind], X.index, "category", "class")


class Client(unittest.TestCase):
    def test_a_frame_gives_the_rows_of_the_command_with_their_index_and_types(self):
        X, y = table()
        X.join(y).to_csv("table.csv", index=False)
        flags = ["--method", "cnn", "--set", "protect=[c2]", "--seed", "4", "--indices"]
        rows = [int(line) for line in command("select", "table.csv", *flags).split()]
        self.assertLess(len(rows), 100)
        selector = Selector("cnn", protect=["c2"], random_state=np.int64(4))
        kept_X, kept_y = selector.fit_resample(X, y)
        self.assertEqual(selector.sample_indices_.tolist(), rows)
        assert_frame_equal(kept_X, X.iloc[rows])
        assert_series_equal(kept_y, y.iloc[rows])

    def test_prototypes_have_the_units_and_labels_of_the_input(self):
        X = [[10, None, "b"], [20, None, "b"], [80, None, "a"], [90, None, "a"]]
        X = pd.DataFrame(X, columns=["size", "empty", "ward"]).astype({"empty": float, "ward": "category"})
        selector = Selector("k-means", keep=0.5)
        new_X, new_y = selector.fit_resample(X, np.array([True, True, False, False]))
        assert_frame_equal(new_X, X.iloc[[2, 0]].assign(size=[85.0, 15.0]).reset_index(drop=True))
        self.assertEqual((new_y.tolist(), new_y.dtype), ([False, True], bool))
        self.assertFalse(hasattr(selector, "sample_indices_"))

    def test_suspects_gives_the_labels_as_they_came(self):
        X, y = table()
        y = y.cat.rename_categories({"c10": "NA", "c2": "1.0", "c1": " two  words"})
        y.iloc[[30, 62]] = [" two  words", "NA"]
        found = protosift.suspects(X, y, groups=np.arange(len(y)) // 2, threads=1).to_frame().sort_values("row")
        self.assertEqual(found.index.tolist(), ["case 30", "case 62"])
        self.assertEqual(found.label.tolist(), [" two  words", "NA"])
        self.assertEqual(found.suggested.tolist(), ["NA", " two  words"])

    def test_run_takes_a_dict_and_leaves_only_its_folder(self):
        before = set(os.listdir())
        study = {"datasets": ["builtin:iris"], "selectors": ["none"], "classifiers": ["1nn"], "folds": 2}
        result = protosift.run(study, threads=1)
        self.assertGreater(result.table().accuracy.item(), 0.9)
        self.assertEqual(set(os.listdir()) - before, {"runs"})

    def test_errors_become_exceptions_and_notes_warnings(self):
        X, y = table()
        with self.assertRaisesRegex(protosift.InputError, '^selector "drop6" is unknown'):
            Selector("drop6").fit(X, y)
        Path("faulty.py").write_text("def select(X, y, sizes): raise KeyError(sizes)")
        with self.assertRaisesRegex(protosift.OperationError, r"KeyError: \(1, 1\.0\)"):
            Selector("faulty.py", sizes=(1, 1.0)).fit(X, y)
        with self.assertWarnsRegex(UserWarning, 'left out "gone"') as caught:
            Selector("none").fit(X.assign(gone=np.nan), y)
        self.assertEqual(caught.filename, __file__)
        with mock.patch.dict(os.environ, PATH=""), self.assertRaisesRegex(protosift.NotInstalledError, "npm"):
            Selector("none").fit(X, y)

    def test_a_column_that_names_groups_is_noticed(self):
        X, y = table()
        X = X.rename(columns={"size": "x", "light": "y"}).assign(patient=[f"p{row % 30}" for row in range(len(y))])
        with self.assertRaisesRegex(protosift.InputError, '"patient".*groups='):
            protosift.shrink(X, y)
        self.assertEqual(len(protosift.suspects(X, y, groups=X.patient, ignore=["patient"], threads=1)), 0)

    def test_what_cannot_be_sent_is_refused(self):
        X, y = table()
        for given, message in [
            ((X, y[1:]), "one value for each of the 120 rows"),
            ((X, y.shift()), "y is missing at position 0"),
            ((X["size"], y), "must have rows and columns"),
            ((X.assign(day=pd.Timestamp(0)), y), 'column "day" holds datetime'),
        ]:
            with self.assertRaisesRegex(protosift.InputError, message):
                protosift.suspects(*given)


if __name__ == "__main__":
    unittest.main(warnings="ignore")
