from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypedDict, cast

import numpy as np
from numpy.typing import NDArray

from ._command import flags
from ._data import Array, ColumnOptions, Data, Rows, is_frame

if TYPE_CHECKING:
    import pandas as pd
    from typing_extensions import Unpack


class Suspect(TypedDict):
    row: int
    suggested: str
    score: float


@dataclass(frozen=True)
class Suspects:
    """An entry for each doubtful row, the most doubtful first. A score is the probability that the label is wrong."""

    rows: Rows
    labels: Array
    suggested: Array
    scores: NDArray[np.float64]
    # Of all the wrong labels, listed or not.
    estimate: int
    # The rows' entries in a data frame's index, or else their positions.
    index: pd.Index[int] | Rows = field(repr=False)

    def __len__(self) -> int:
        return len(self.rows)

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        columns = {"row": self.rows, "label": self.labels, "suggested": self.suggested, "score": self.scores}
        return pd.DataFrame(columns, self.index)


def suspects(
    X: object,
    y: object,
    *,
    all: bool = False,
    groups: object = None,
    copies: Literal["together", "apart"] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **columns: Unpack[ColumnOptions],
) -> Suspects:
    """Ranks the rows whose label is more likely wrong than right, or `all` rows."""
    data = Data(X, y, columns, groups)
    result = data.ask("suspects", flags({"all": all, "copies": copies, "seed": seed, "threads": threads}))
    found = cast(list[Suspect], result["suspects"])
    rows = np.array([suspect["row"] for suspect in found], np.intp)
    return Suspects(
        rows=rows,
        labels=data.labels[rows],
        suggested=data.labels_named([suspect["suggested"] for suspect in found]),
        scores=np.array([suspect["score"] for suspect in found], float),
        estimate=cast(int, result["estimate"]),
        index=X.index[rows] if is_frame(X) else rows,
    )
