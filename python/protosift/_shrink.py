from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, Literal, cast

import numpy as np

from ._command import flags, settings
from ._data import ColumnOptions, Data, Features, Labels, Rows, spelling, take

if TYPE_CHECKING:
    from typing_extensions import Unpack

Outcome = Literal["shrunk", "nothing-to-drop", "too-few-rows"]


@dataclass(frozen=True)
class Shrunk(Generic[Features, Labels]):
    """The kept rows: all of them, unless `outcome` is "shrunk". It unpacks as `X, y`."""

    X: Features = field(repr=False)
    y: Labels = field(repr=False)
    rows: Rows = field(repr=False)
    outcome: Outcome
    compression: float
    # What `protosift shrink --json` prints: the losses with their intervals, the classes, the curves.
    report: Mapping[str, object] = field(repr=False)

    def __iter__(self) -> Iterator[Features | Labels]:
        yield self.X
        yield self.y


def shrink(
    X: Features,
    y: Labels,
    classifier: str | Mapping[str, object] = "boosting",
    *,
    parameters: Mapping[str, object] | None = None,
    max_loss: float | None = None,
    rows: int | None = None,
    metric: str | None = None,
    positive: object = None,
    groups: object = None,
    times: object = None,
    copies: Literal["together", "apart"] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **columns: Unpack[ColumnOptions],
) -> Shrunk[Features, Labels]:
    """
    The smallest training set that costs the classifier at most `max_loss` points (by default 1), or the best one of
    `rows` rows. The classifier is a built-in one or a plug-in, such as "lightgbm.LGBMClassifier", with `parameters`.
    """
    search = {"for": classifier, "max_loss": max_loss, "rows": rows, "metric": metric}
    others = {"copies": copies, "seed": seed, "threads": threads}
    named = [] if positive is None else [f"--positive={spelling(positive)}"]
    arguments = [*flags(search), *flags(others), *named, *settings(parameters or {})]
    report = Data(X, y, columns, groups, times).ask("shrink", arguments)
    kept = np.array(report["rows"], np.intp)
    outcome, compression = cast(Outcome, report["outcome"]), cast(float, report["compression"])
    return Shrunk(take(X, kept), take(y, kept), kept, outcome, compression, report)
