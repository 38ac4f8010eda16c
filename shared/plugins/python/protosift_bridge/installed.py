"""Tells installed code, which a version stands for, from the user's own, which is hashed."""

from __future__ import annotations

import base64
import csv
import functools
import hashlib
import os
import re
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

STANDARD_LIBRARY = tuple(os.path.join(sysconfig.get_path(name), "") for name in ("stdlib", "platstdlib"))
IN_PACKAGES = re.compile(r".*[\\/](?:site|dist)-packages[\\/]([^\\/.]+)")


def holds_packages(folder: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(folder).parts)


def normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


class Package:
    """One installed distribution, whose metadata is in `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = normalised(folder.stem.split("-")[0])
        self.distribution = metadata.PathDistribution(folder)
        self.record = self.distribution.read_text("RECORD") or ""
        listed = (self.distribution.read_text("top_level.txt") or "").split()
        self.modules = {self.name, *listed, *re.findall(r"^\w+", self.record, re.MULTILINE)}

    @functools.cached_property
    def version(self) -> str:
        return self.distribution.version

    @functools.cached_property
    def hashes(self) -> dict[Path, str]:
        return {self.folder.parent / row[0]: row[1] for row in csv.reader(self.record.splitlines()) if len(row) > 1}

    def was_edited(self, file: str) -> bool:
        """An installer writes RECORD last, so only a later file needs reading."""
        if not self.record or os.path.getmtime(file) <= os.path.getmtime(self.folder / "RECORD"):
            return False
        algorithm, _, expected = self.hashes.get(Path(file), "").partition("=")
        digest = hashlib.new(algorithm or "sha256", Path(file).read_bytes()).digest()
        return bool(expected) and expected not in (base64.urlsafe_b64encode(digest).decode().rstrip("="), digest.hex())


@functools.cache
def packages_in(folder: str) -> list[Package]:
    return [Package(found) for found in sorted(Path(folder).glob("*.*-info"))]


def all_packages() -> dict[str, Package]:
    """Of two with one name, the one that an import finds."""
    return {one.name: one for folder in reversed(sys.path) if holds_packages(folder) for one in packages_in(folder)}


def providers_of(module: str) -> list[Package]:
    return [package for package in all_packages().values() if module in package.modules]


def owners_of(file: str) -> list[Package]:
    found = IN_PACKAGES.match(file)
    return [one for one in packages_in(file[: found.start(1)]) if found[1] in one.modules] if found else []


def is_standard(file: str) -> bool:
    return file.startswith(STANDARD_LIBRARY) and not IN_PACKAGES.match(file)


@functools.cache
def is_installed(file: str) -> bool:
    """What was copied into site-packages by hand has no version, and so is the user's own."""
    return is_standard(file) or bool(owners_of(file))


def is_as_installed(file: str) -> bool:
    return is_installed(file) and not (os.path.isfile(file) and any(one.was_edited(file) for one in owners_of(file)))


def with_requirements(modules: Iterable[str]) -> list[Package]:
    """The packages that provide these modules, and those that they may import at any time."""
    known = all_packages()
    wanted = set(modules)
    found = [package for package in known.values() if package.modules & wanted]
    for package in found:
        for requirement in package.distribution.requires or []:
            required = known.get(normalised(re.split(r"[^\w.-]", requirement)[0]))
            if required and required not in found and "extra" not in requirement.partition(";")[2]:
                found.append(required)
    return found
