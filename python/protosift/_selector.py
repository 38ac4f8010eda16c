from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypedDict, cast

import numpy as np

from ._command import as_text, flags, settings
from ._data import ColumnOptions, Data, Features, Labels, Rows, is_frame, is_series, spelling, take


class Prototype(TypedDict):
    values: list[float | str | None]
    label: str


class Selector:
    """
    A selector as a sampler of imbalanced-learn: `Selector("enn", k=5)`, `Selector("./mine.py:select")`, or an entry
    as in a study, such as `Selector({"chain": ["enn", "cnn"]})`.

    Beside the method's own parameters it takes `random_state`, `scale`, `shuffle`, and the `classifier` that a guided
    or tuned method serves. `sample_indices_` holds the kept rows' positions, unless the method constructs new rows.
    """

    sample_indices_: Rows

    def __init__(self, method: str | Mapping[str, object], **parameters: object) -> None:
        self.method = method
        self.parameters = parameters

    def __repr__(self) -> str:
        given = [repr(self.method), *(f"{name}={value!r}" for name, value in self.parameters.items())]
        return f"Selector({', '.join(given)})"

    def get_params(self, deep: bool = True) -> dict[str, object]:
        # scikit-learn and protosift's own plug-in host look for random_state, to seed it.
        return {"method": self.method, "random_state": None, **self.parameters}

    def set_params(self, **parameters: object) -> Selector:
        self.method = cast("str | Mapping[str, object]", parameters.pop("method", self.method))
        self.parameters = {**self.parameters, **parameters}
        return self

    def fit(self, X: object, y: object) -> Selector:
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: Features, y: Labels) -> tuple[Features, Labels]:
        vars(self).pop("sample_indices_", None)
        own = dict(self.parameters)
        seed = own.pop("random_state", None)
        options = {
            "method": self.method,
            "seed": own.pop("seed", seed),
            "for": own.pop("for", own.pop("classifier", None)),
            "no_scale": not own.pop("scale", True),
            "no_shuffle": not own.pop("shuffle", True),
        }
        if isinstance(own.get("protect"), (tuple, set)):
            own["protect"] = [as_text(label) for label in cast(Sequence[object], own["protect"])]
        columns = {name: own.pop(name) for name in ColumnOptions.__annotations__ if name in own}
        data = Data(X, y, cast(ColumnOptions, columns))
        result = data.ask("select", [*flags(options), *settings(own)])
        if "rows" not in result:
            prototypes, used = cast(list[Prototype], result["prototypes"]), cast(list[int], result["columns"])
            return cast(tuple[Features, Labels], _constructed(data, prototypes, used))
        self.sample_indices_ = np.array(result["rows"], np.intp)
        return take(X, self.sample_indices_), take(y, self.sample_indices_)


def _constructed(data: Data, prototypes: Sequence[Prototype], positions: Sequence[int]) -> tuple[object, object]:
    """New rows have a new index, and fractions even where a column held whole numbers."""
    X, y, symbols = data.X, data.y, data.symbols
    matrix = np.full((len(prototypes), data.width), np.nan, object if symbols else float)
    for row, prototype in enumerate(prototypes):
        for position, value in zip(positions, prototype["values"], strict=True):
            if value is not None:
                matrix[row, position] = symbols[position][spelling(value)] if position in symbols else value
    labels = data.labels_named([prototype["label"] for prototype in prototypes])
    new_X: object = matrix
    if is_frame(X):
        kept = [index in symbols or dtype.kind == "f" for index, dtype in enumerate(X.dtypes)]
        dtypes = {index: dtype if kept[index] else float for index, dtype in enumerate(X.dtypes)}
        new_X = type(X)(matrix).astype(dtypes).set_axis(X.columns, axis=1)
    return new_X, type(y)(labels, name=y.name, dtype=y.dtype) if is_series(y) else labels
