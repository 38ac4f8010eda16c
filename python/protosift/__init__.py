"""A thin client of the `protosift` command, which does all the work."""

from ._command import InputError, NotInstalledError, OperationError, ProtosiftError
from ._run import Run, run
from ._selector import Selector
from ._shrink import Shrunk, shrink
from ._suspects import Suspects, suspects

__all__ = [
    "InputError",
    "NotInstalledError",
    "OperationError",
    "ProtosiftError",
    "Run",
    "Selector",
    "Shrunk",
    "Suspects",
    "run",
    "shrink",
    "suspects",
]
