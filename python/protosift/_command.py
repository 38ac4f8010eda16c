"""Runs the command, and turns what it says into exceptions, warnings and log records."""

from __future__ import annotations

import json
import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

BAD_INPUT = 2
ERROR = re.compile(r"^(?:protosift|error): (.*)", re.MULTILINE | re.DOTALL)
NOTE = re.compile(r"^(?:note|warning): (.*)", re.MULTILINE)
HOW_TO_INSTALL = (
    "The protosift command is not on PATH. Install Node.js 20.20 or later, and then run `npm ci && npm link` in a "
    "clone of protosift, or `npm install --global` with the tarball that `npm pack` makes there."
)

logger = logging.getLogger("protosift")


class ProtosiftError(Exception):
    """The base of this package's errors."""


class InputError(ProtosiftError, ValueError):
    """A mistake in the data or the parameters."""


class OperationError(ProtosiftError, RuntimeError):
    """The work failed."""


class NotInstalledError(OperationError):
    """The command is missing."""


class Output(NamedTuple):
    stdout: str
    stderr: str


def _plain(value: object) -> object:
    if isinstance(value, (np.generic, np.ndarray)):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, range):
        return list(value)
    raise InputError(f"{value!r} cannot be passed on; name a plug-in as text, such as 'lightgbm.LGBMClassifier'")


def as_json(value: object) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False)


def as_text(value: object) -> str:
    """As it is typed on a command line. A Python plug-in reads None and tuples as literals."""
    if value is None or isinstance(value, tuple):
        return repr(value and tuple(json.loads(as_json(value))))
    plain = json.loads(as_json(value))
    return plain if isinstance(plain, str) else as_json(plain)


def flags(options: Mapping[str, object]) -> list[str]:
    """`max_loss=1` becomes `--max-loss=1`, and True a flag alone. None and False are left out."""
    named = {f"--{name.replace('_', '-')}": value for name, value in options.items()}
    given = {flag: value for flag, value in named.items() if value is not None and value is not False}
    return [flag if value is True else f"{flag}={as_text(value)}" for flag, value in given.items()]


def settings(parameters: Mapping[str, object]) -> list[str]:
    return [f"--set={name}={as_text(value)}" for name, value in parameters.items()]


def call(arguments: Sequence[str], reword: Callable[[str], str] = str) -> Output:
    program = shutil.which("protosift")
    if program is None:
        raise NotInstalledError(HOW_TO_INSTALL)
    # Plug-ins find the packages that the caller has.
    environment = {"PROTOSIFT_PYTHON": sys.executable, **os.environ, "PROTOSIFT_LOG": "text"}
    lines = []
    with (
        tempfile.TemporaryFile() as stdout,
        subprocess.Popen(
            [program, *arguments], stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.PIPE, env=environment
        ) as process,
    ):
        try:
            for line in process.stderr or ():
                lines.append(reword(line.decode(errors="replace").rstrip()))
                logger.info(lines[-1])
        except BaseException:
            # A notebook's stop button interrupts only Python.
            process.terminate()
            process.communicate()
            raise
        status = process.wait()
        stdout.seek(0)
        output = Output(stdout.read().decode(), "\n".join(lines))
    if status != 0:
        found = ERROR.search(output.stderr)
        message = found[1] if found else f"protosift ended with status {status}\n{output.stderr}"
        raise (InputError if status == BAD_INPUT else OperationError)(message)
    for note in NOTE.findall(output.stderr):
        warnings.warn(note, stacklevel=_caller_depth())
    return output


def _caller_depth() -> int:
    depth = 1
    while sys._getframe(depth).f_globals.get("__package__") == __package__:
        depth += 1
    return depth
