"""Hands arrays and data frames to the command as an .npz file, and gives rows back in the form in which they came."""

from __future__ import annotations

import json
import math
import re
import sys
import tempfile
import unicodedata
from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ._command import InputError, call

if TYPE_CHECKING:
    import pandas as pd

Array = NDArray[np.generic]
Rows = NDArray[np.intp]
Features = TypeVar("Features")
Labels = TypeVar("Labels")

# Only None, NaN and their like are missing: "NA" may be a class.
READ_AS_IT_IS = ["--missing=<missing>", "--similar-labels=keep"]
ARGUMENT_NAMES = {"--group-column": "groups=", "--time-column": "times=", "--for": "classifier="}


def is_frame(value: object) -> TypeGuard[pd.DataFrame]:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def is_series(value: object) -> TypeGuard[pd.Series[str]]:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].Series)


def take(data: Features, rows: Rows) -> Features:
    if is_frame(data) or is_series(data):
        return cast(Features, data.take(rows))
    if isinstance(data, list):
        return cast(Features, [data[row] for row in rows])
    return cast(Features, np.asarray(data)[rows])


def _cells(column: object) -> list[object]:
    """With None for what is missing."""
    values = column.to_numpy(object, na_value=np.nan) if is_series(column) else np.asarray(column)
    return [None if isinstance(cell, (float, np.floating)) and math.isnan(cell) else cell for cell in values.tolist()]


def spelling(value: object) -> str:
    """The name that the command gives this class."""
    text = re.sub("[\0\u200b\ufeff]", "", unicodedata.normalize("NFC", str(value)))
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", " ".join(text.split()))


def _natural_key(value: object) -> tuple[float, str]:
    """The command's order of categories, on which the order of encoded columns depends."""
    text = spelling(value)
    number = float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text) else math.inf
    return number, re.sub(r"\d+", lambda digits: digits[0].zfill(20), text)


def _vector(given: object, name: str, rows: int) -> Array:
    values = np.asarray(given)
    if values.shape not in ((rows,), (rows, 1)):
        raise InputError(f"{name} must hold one value for each of the {rows} rows, but has the shape {values.shape}")
    values = values.reshape(rows)
    if values.dtype.kind in "Mm":
        missing = np.isnat(values).tolist()
    elif values.dtype.kind in "iu":
        missing = []
    else:
        missing = [cell in (None, "") for cell in _cells(given if is_series(given) else values)]
    if True in missing:
        raise InputError(f"{name} is missing at position {missing.index(True)}")
    return values


class Data:
    def __init__(self, X: object, y: object, groups: object = None, times: object = None) -> None:
        self.X, self.y = X, y
        # By the position of a nominal column: the values that its codes stand for.
        self.symbols: dict[int, list[object]] = {}
        matrix = self._matrix()
        rows, self.width = matrix.shape
        self.labels = _vector(y, "y", rows)
        self.classes: dict[str, object] = {}
        self.arrays = {"X": matrix, "y": self._spelled_labels()}
        self.flags = [*READ_AS_IT_IS, *(f"--nominal=x{position + 1}" for position in self.symbols)]
        if groups is not None:
            self.arrays["groups"] = np.unique(_vector(groups, "groups", rows).astype(str), return_inverse=True)[1]
            self.flags.append("--group-column=groups")
        if times is not None:
            values = _vector(times, "times", rows)
            if isinstance(values[0], str):
                raise InputError("times must be numbers or dates, and not text")
            self.arrays["times"] = np.unique(values, return_inverse=True)[1]
            self.flags.append("--time-column=times")

    def ask(self, command: str, arguments: Sequence[str]) -> Mapping[str, object]:
        with tempfile.TemporaryDirectory(prefix="protosift-") as folder:
            file = str(Path(folder, "data.npz"))
            np.savez(file, **self.arrays)  # type: ignore[arg-type]
            whole = [command, file, "--json", *self.flags, *arguments]
            output = call(whole, lambda line: self._reworded(line.replace(file, "data")))
        return cast(Mapping[str, object], json.loads(output.stdout))

    def labels_named(self, names: Sequence[str]) -> Array:
        return np.array([self.classes[name] for name in names], self.labels.dtype)

    def _reworded(self, line: str) -> str:
        line = re.sub(r"--[\w-]+", lambda flag: ARGUMENT_NAMES.get(flag[0], flag[0]), line)
        names = list(self.X.columns) if is_frame(self.X) else range(self.width)
        columns = {f'"x{position + 1}"': f'"{name}"' for position, name in enumerate(names)}
        return re.sub(r'"x\d+"', lambda name: columns.get(name[0], name[0]), line)

    def _spelled_labels(self) -> Array:
        cells = self.labels.tolist()
        names = {label: spelling(label) for label in set(cells)}
        self.classes = {names[label]: label for label in sorted(names, key=str, reverse=True)}
        return self.labels if self.labels.dtype.kind in "iu" else np.array([names[cell] for cell in cells], str)

    def _matrix(self) -> Array:
        X = self.X
        if hasattr(X, "toarray"):
            raise InputError("X is sparse; pass X.toarray()")
        if is_frame(X) and not all(dtype == np.float64 for dtype in X.dtypes):
            columns: list[object] = [X.iloc[:, position] for position in range(X.shape[1])]
        else:
            array = np.asarray(X, object if isinstance(X, list) else None)
            if array.ndim != 2 or array.size == 0:
                raise InputError(f"X must have rows and columns, but has the shape {array.shape}")
            if array.dtype.kind in "iuf":
                return array
            columns = list(array.T)
        return np.column_stack([self._numbers(position, column) for position, column in enumerate(columns)])

    def _numbers(self, position: int, column: object) -> Array:
        dtype = column.dtype if is_series(column) else np.asarray(column).dtype
        if dtype.kind in "Mmc":
            name = column.name if is_series(column) else position
            raise InputError(f'column "{name}" holds {dtype}; turn it into real numbers, or leave it out')
        if is_series(column) and dtype.kind in "iuf":
            return column.to_numpy(float, na_value=np.nan)
        cells = _cells(column)
        distinct = set(cells) - {None}
        if dtype.name == "object" and all(isinstance(cell, Real) and not isinstance(cell, bool) for cell in distinct):
            return np.array(cells, float)
        self.symbols[position] = sorted(distinct, key=_natural_key)
        codes: dict[object, float] = {symbol: code for code, symbol in enumerate(self.symbols[position])}
        return np.array([codes.get(cell, np.nan) for cell in cells], float)
