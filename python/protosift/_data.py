"""Hands arrays and data frames to the command as an .npz file, and gives rows back in the form in which they came."""

from __future__ import annotations

import json
import math
import re
import sys
import tempfile
import unicodedata
import zipfile
from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, TypeGuard, TypeVar, cast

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
ARGUMENT_NAMES = {
    **{f"--{name.replace('_', '-')}": f"{name}=" for name in ("ignore", "numeric", "nominal", "max_loss", "rows")},
    **{"--group-column": "groups=", "--time-column": "times=", "--for": "classifier="},
}


class ColumnOptions(TypedDict, total=False):
    """Columns by name; those of an array are x1, x2 and so on."""

    ignore: Sequence[str]
    numeric: Sequence[str]
    nominal: Sequence[str]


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
    """The name that the command gives this class or category."""
    text = re.sub("[\0\u200b\ufeff]", "", unicodedata.normalize("NFC", str(value)))
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", " ".join(text.split()))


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


def _spelled(cells: Sequence[object]) -> tuple[Array, dict[str, object]]:
    """The cells as text, empty where missing, and the value that each text stands for."""
    names = {cell: "" if cell is None else spelling(cell) for cell in dict.fromkeys(cells)}
    return np.array([names[cell] for cell in cells], str), {name: cell for cell, name in reversed(names.items())}


class Data:
    def __init__(
        self, X: object, y: object, columns: ColumnOptions, groups: object = None, times: object = None
    ) -> None:
        self.X, self.y = X, y
        self.arrays: dict[str, Array] = {}
        # By the position of a column of text: the value that each text stands for.
        self.symbols: dict[int, dict[str, object]] = {}
        rows, self.width = self._add_features()
        self.labels = _vector(y, "y", rows)
        if self.labels.dtype.kind in "iu":
            sent = self.labels
            self.classes: dict[str, object] = {str(label): label for label in np.unique(sent)}
        else:
            sent, self.classes = _spelled(self.labels.tolist())
        label_name = self._add("y", sent)
        self.flags = [*READ_AS_IT_IS, *([] if self.arrays.get("X", sent).ndim == 2 else [f"--class={label_name}"])]
        for option, names in columns.items():
            if option not in ColumnOptions.__annotations__:
                raise TypeError(f"unexpected keyword argument {option!r}")
            self.flags += [f"--{option}={name}" for name in np.atleast_1d(np.array(names, str))]
        if groups is not None:
            codes = np.unique(_vector(groups, "groups", rows).astype(str), return_inverse=True)[1]
            self.flags.append(f"--group-column={self._add('groups', codes)}")
        if times is not None:
            values = _vector(times, "times", rows)
            if isinstance(values[0], str):
                raise InputError("times must be numbers or dates, and not text")
            self.flags.append(f"--time-column={self._add('times', np.unique(values, return_inverse=True)[1])}")

    def ask(self, command: str, arguments: Sequence[str]) -> Mapping[str, object]:
        with tempfile.TemporaryDirectory(prefix="protosift-") as folder:
            file = str(Path(folder, "data.npz"))
            # np.savez would take a column called "file" for its own argument.
            with zipfile.ZipFile(file, "w") as archive:
                for name, array in self.arrays.items():
                    with archive.open(f"{name}.npy", "w", force_zip64=True) as stream:
                        np.save(stream, array, allow_pickle=False)
            output = call([command, file, "--json", *self.flags, *arguments], lambda line: _reworded(line, file))
        return cast(Mapping[str, object], json.loads(output.stdout))

    def labels_named(self, names: Sequence[str]) -> Array:
        return np.array([self.classes[name] for name in names], self.labels.dtype)

    def _add(self, name: str, array: Array) -> str:
        while name in self.arrays:
            name += "_"
        self.arrays[name] = array
        return name

    def _add_features(self) -> tuple[int, ...]:
        X = self.X
        if hasattr(X, "toarray"):
            raise InputError("X is sparse; pass X.toarray()")
        table = X if is_frame(X) else np.asarray(X, object if isinstance(X, list) else None)
        if table.ndim != 2 or table.size == 0:
            raise InputError(f"X must have rows and columns, but has the shape {table.shape}")
        if isinstance(table, np.ndarray) and table.dtype.kind in "iuf":
            self._add("X", table)
        elif isinstance(table, np.ndarray):
            for position, column in enumerate(table.T):
                self._add_column(f"x{position + 1}", column)
        else:
            for name, series in table.items():
                self._add_column(str(name), series)
        return table.shape

    def _add_column(self, name: str, column: object) -> None:
        dtype = column.dtype if is_series(column) else np.asarray(column).dtype
        if dtype.kind in "Mmc":
            raise InputError(f'column "{name}" holds {dtype}; turn it into real numbers, or leave it out')
        if is_series(column) and dtype.kind in "iuf":
            self._add(name, column.to_numpy(float, na_value=np.nan))
            return
        cells = _cells(column)
        kinds = {type(cell) for cell in cells if cell is not None}
        if dtype.name == "object" and bool not in kinds and all(issubclass(kind, Real) for kind in kinds):
            self._add(name, np.array(cells, float))
        else:
            texts, self.symbols[len(self.arrays)] = _spelled(cells)
            self._add(name, texts)


def _reworded(line: str, file: str) -> str:
    return re.sub(r"--[\w-]+", lambda flag: ARGUMENT_NAMES.get(flag[0], flag[0]), line.replace(file, "data"))
