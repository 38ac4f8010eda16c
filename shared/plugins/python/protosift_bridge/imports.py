"""
Follows import statements ahead of time, so that one inside a function is in the hash before it runs.
No result rests on this being complete: recorder.py sees what is really loaded.
"""

from __future__ import annotations

import ast
import importlib.machinery
import importlib.util
import platform
import sys
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from .installed import is_installed, providers_of


def imported_names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0 and node.module:
            yield node.module.split(".")[0]


def users_files(name: str) -> list[str]:
    """The sources of a top-level module or package, unless it is installed and so has a version."""
    spec = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else importlib.util.find_spec(name)
    if spec is None:
        return []
    folders = [folder for folder in spec.submodule_search_locations or [] if not is_installed(folder)]
    if folders:
        suffixes = (".py", *importlib.machinery.EXTENSION_SUFFIXES)
        files = (file for folder in folders for file in Path(folder).rglob("*"))
        return sorted(str(file) for file in files if file.name.endswith(suffixes))
    return [spec.origin] if spec.origin and spec.has_location and not is_installed(spec.origin) else []


def stated_version(name: str) -> object:
    version = getattr(sys.modules.get(name), "__version__", None)
    if version is None and name not in getattr(sys, "stdlib_module_names", ()):
        return next((found.version for found in metadata.distributions(name=name)), None)
    return version


def follow_imports(location: str, is_file: bool, recorded: set[str]) -> tuple[list[str], dict[str, str]]:
    """The user's sources, and the versions of Python and of the packages that those name or were seen to import."""
    top = location.split(".")[0]
    sources, at_top_level = ([location], set()) if is_file else (users_files(top), {top})
    anywhere = set(recorded)
    for file in sources:
        if not file.endswith(".py"):
            continue
        tree = ast.parse(Path(file).read_bytes(), file)
        at_top_level.update(imported_names(tree.body))
        for name in imported_names(ast.walk(tree)):
            anywhere.add(name)
            sources.extend(found for found in users_files(name) if found not in sources)
    versions = {"python": platform.python_version()}
    for name in sorted(anywhere | at_top_level):
        stated = stated_version(name) if name in at_top_level else None
        version = str(stated or " ".join(sorted(package.version for package in providers_of(name))))
        if version and not users_files(name):
            versions[name] = version
    return sources, versions
