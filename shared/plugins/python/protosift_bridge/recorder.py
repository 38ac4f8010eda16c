"""Records the modules that a plug-in loads and the files that it reads. dependencies.ts judges them."""

from __future__ import annotations

import inspect
import os
import re
import sys
import time
from collections.abc import Iterator
from types import FrameType

from .installed import IN_PACKAGES, is_as_installed, is_installed, is_standard, providers_of

OURS = os.path.join(os.path.dirname(os.path.dirname(__file__)), "")
INTERPRETER = tuple(
    os.path.join(prefix, folder, "")
    for prefix in (sys.prefix, sys.base_prefix)
    for folder in ("bin", "lib", "Scripts", "Library")
)
CACHING_CODE = re.compile(r"joblib[\\/](memory|_store_backends)\.py$|numba[\\/]core[\\/]caching\.py$")
# The audit events that name a file without opening it, with the position of that argument.
NAMING_EVENTS = {"ctypes.dlopen": 0, "sqlite3.connect": 0, "os.system": 0, "subprocess.Popen": 1}


def callers() -> Iterator[FrameType]:
    """From the innermost frame outwards, without ours and the standard library's."""
    frame: FrameType | None = sys._getframe()
    while frame:
        file = frame.f_code.co_filename
        if not (file.startswith((OURS, "<frozen")) or is_standard(file)):
            yield frame
        frame = frame.f_back


def is_housekeeping() -> bool:
    """Whether a package is reading its settings as it loads, or a cache that it keeps up to date itself."""
    for frame in callers():
        code = frame.f_code
        if not is_installed(code.co_filename):
            return False
        if code.co_name == "<module>" or CACHING_CODE.search(code.co_filename):
            return True
    return False


class Recorder:
    def __init__(self) -> None:
        self.modules_at_start = set(sys.modules)
        self.modules = set(sys.modules)
        self.written: set[str] = set()
        self.is_on = False
        self.since = 0.0
        self.files: set[str] = set()
        self.imports: set[str] = set()
        sys.addaudithook(self.audit)
        sys.meta_path.insert(0, self)

    def start(self) -> None:
        self.is_on, self.since, self.files, self.imports = True, time.time(), set(), set()

    def stop(self) -> dict[str, object]:
        """The user's files, and the installed packages that the user's code imported."""
        self.is_on = False
        if len(sys.modules) != len(self.modules):
            for name in sys.modules.keys() - self.modules:
                # An ordinary look-up would make a lazy module load itself.
                file = inspect.getattr_static(sys.modules[name], "__file__", None)
                if isinstance(file, str) and not file.startswith(OURS) and not is_as_installed(file):
                    self.files.add(file)
            self.modules = set(sys.modules)
        self.imports = {name for name in self.imports & self.modules if providers_of(name)}
        packages = {package.name for name in self.imports for package in providers_of(name)}
        return {"since": 1000 * self.since, "files": sorted(self.files - self.written), "packages": sorted(packages)}

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        """Python asks this first about each new module. It only takes note."""
        importer = next(callers(), None) if self.is_on and path is None else None
        if importer and not is_installed(importer.f_code.co_filename):
            self.imports.add(name)

    def audit(self, event: str, arguments: tuple[object, ...]) -> None:
        if event == "open" and self.is_on:
            path, _, flags = arguments
            if isinstance(path, (str, bytes, os.PathLike)) and isinstance(flags, int):
                if flags & (os.O_TRUNC | os.O_EXCL):
                    self.written.add(os.path.abspath(os.fsdecode(path)))
                elif not flags & os.O_WRONLY:
                    self.note(os.fsdecode(path))
        elif event in NAMING_EVENTS and self.is_on:
            named = arguments[NAMING_EVENTS[event]]
            for item in named if isinstance(named, (list, tuple)) else [named]:
                if isinstance(item, (str, bytes, os.PathLike)):
                    # It may be a whole command for a shell.
                    for word in {os.fsdecode(item), *os.fsdecode(item).split()}:
                        self.note(word.strip("'\""))

    def note(self, path: str) -> None:
        file = os.path.abspath(path)
        is_pythons = file.startswith((OURS, *INTERPRETER)) or IN_PACKAGES.match(file)
        is_stray = IN_PACKAGES.match(file) and "-info" not in file and not is_installed(file)
        if (is_stray or not is_pythons) and "__pycache__" not in file and not is_housekeeping():
            self.files.add(file)
