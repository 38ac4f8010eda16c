from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ._command import as_json, call, flags

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Run:
    """The folder with a study's report and tables, and the rank table as the command prints it."""

    out: Path
    text: str = field(repr=False)

    def table(self, name: str = "scores") -> pd.DataFrame:
        """One of the run's CSV files, such as "scores", "ranks" or "folds"."""
        import pandas as pd

        return pd.read_csv(self.out / f"{name}.csv", keep_default_na=False, na_values=[""])


def run(study: str | os.PathLike[str] | Mapping[str, object], **options: object) -> Run:
    """
    Runs or resumes a study: a file, a built-in name, or a dict with a study file's keys. The options are the flags
    of `protosift run`, such as `out`, `threads` and `data_dir`. If a result fails it raises, and the others are kept.
    """
    if isinstance(study, Mapping):
        # Paths in a study are relative to its file.
        handle, file = tempfile.mkstemp(".json", ".study-", ".")
        try:
            with open(handle, "w", encoding="utf-8") as stream:
                stream.write(as_json({"name": "study", **study}))
            return run(file, **options)
        finally:
            os.remove(file)
    unfit = options.keys() & {"detach", "dry_run", "quiet"}
    if unfit:
        raise TypeError(f"run() does not take {', '.join(sorted(unfit))}")
    output = call(["run", *flags(options), "--", os.fspath(study)])
    out = re.findall(r"^outputs are in (.*)", output.stderr, re.MULTILINE)[-1]
    return Run(Path(out).absolute(), output.stdout)
