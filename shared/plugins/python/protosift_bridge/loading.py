"""Loads a plug-in's module."""

from __future__ import annotations

import functools
import importlib
import importlib.machinery
import importlib.util
import random
import sys
from pathlib import Path
from types import CodeType, ModuleType

import numpy as np

from .installed import holds_packages, is_as_installed


def compile_users_files_afresh() -> None:
    """Python trusts a .pyc by its source's size and whole second, so a quick edit could run as the old code."""
    loader = importlib.machinery.SourceFileLoader
    cached_code = loader.get_code

    def get_code(self: importlib.machinery.SourceFileLoader, name: str) -> CodeType | None:
        if is_as_installed(self.path):
            return cached_code(self, name)
        return self.source_to_code(self.get_data(self.path), self.path)

    setattr(loader, "get_code", get_code)


def seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)


@functools.cache
def load_module(location: str, is_file: bool) -> ModuleType:
    seed_globals(0)
    if not is_file:
        return importlib.import_module(location)
    path = Path(location)
    if str(path.parent) not in sys.path:
        # After the standard library: a file called selectors.py or random.py must not replace a module of it.
        index = next((index for index, folder in enumerate(sys.path) if holds_packages(folder)), len(sys.path))
        sys.path.insert(index, str(path.parent))
    spec = importlib.util.spec_from_file_location(f"plugin_{path.stem.replace('.', '_')}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
