"""Answers requests, one at a time, for as long as protosift lives."""

from __future__ import annotations

import contextlib
import ctypes
import faulthandler
import functools
import json
import os
import signal
import struct
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

import numpy as np

from .calls import Answer, Call, classify, literal, select
from .errors import OutOfTime, describe_error
from .imports import follow_imports
from .installed import with_requirements
from .loading import compile_users_files_afresh, load_module, seed_globals
from .offers import offers_of
from .recorder import OURS, Recorder

REQUESTS, REPLIES, CRASHES = 3, 4, 5
PREFIX = struct.Struct("=dd")
PR_SET_PDEATHSIG = 1


class Request(TypedDict, total=False):
    action: str
    location: str
    isFile: bool
    name: str
    rows: int
    columns: int
    seed: int
    params: dict[str, object]
    scores: str
    timeoutMessage: str


@functools.cache
def dependencies(location: str, is_file: bool, recorder: Recorder) -> dict[str, object]:
    """Remembered, since only the first request for a module sees it load."""
    load_module(location, is_file)
    usage = recorder.stop()
    sources, environment = follow_imports(location, is_file, recorder.imports)
    packages = with_requirements(["numpy", *environment, *(recorder.modules - recorder.modules_at_start)])
    return {
        "sources": sources,
        "environment": environment,
        "packages": {"python": environment["python"], **{package.name: package.version for package in packages}},
        "installation": [sys.executable, *(str(package.folder) for package in packages)],
        "usage": usage,
    }


def inspect_module(request: Request, recorder: Recorder) -> Answer:
    location, is_file = request["location"], request["isFile"]
    found = dependencies(location, is_file, recorder)
    return {"offers": offers_of(load_module(location, is_file), request.get("name")), **found}, []


@contextlib.contextmanager
def interruptible(message: str | None) -> Iterator[None]:
    """protosift keeps the time, and sends SIGALRM when it is up."""
    if message is None or not hasattr(signal, "SIGALRM"):
        yield
        return
    interruptions = []

    def interrupt(*_: object) -> None:
        interruptions.append(True)
        raise OutOfTime(message)

    signal.signal(signal.SIGALRM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
    # A bare `except:` may have answered with a fallback, which would depend on the machine's speed.
    if interruptions:
        raise OutOfTime(message)


def run_method(request: Request, arrays: bytearray) -> Answer:
    target = getattr(load_module(request["location"], request["isFile"]), request["name"])
    rows = request["rows"]
    labels_at = len(arrays) - 4 * rows
    values = np.frombuffer(arrays, np.float64, labels_at // 8).reshape(-1, request["columns"])
    y = np.frombuffer(arrays, np.int32, rows, labels_at).astype(np.int64)
    params = {name: literal(value) for name, value in request["params"].items()}
    call = Call(target, values[:rows], y, values[rows:], request["seed"], params, request.get("scores"))
    seed_globals(call.seed)
    with interruptible(request.get("timeoutMessage")):
        return (select if request["action"] == "select" else classify)(call)


def serve() -> None:
    requests, replies = open(REQUESTS, "rb"), open(REPLIES, "wb")
    recorder = Recorder()
    while prefix := requests.read(PREFIX.size):
        text_bytes, array_bytes = map(int, PREFIX.unpack(prefix))
        request: Request = json.loads(requests.read(text_bytes))
        arrays = bytearray(array_bytes)
        requests.readinto(arrays)
        recorder.start()
        try:
            is_call = request["action"] != "inspect"
            header, results = run_method(request, arrays) if is_call else inspect_module(request, recorder)
        except (Exception, SystemExit, OutOfTime) as error:
            header, results = describe_error(error), []
        text = json.dumps({"usage": recorder.stop(), **header}).encode()
        values = b"".join(result.astype(np.float64).tobytes() for result in results)
        replies.write(PREFIX.pack(len(text), len(values)) + text + values)
        replies.flush()


def leave_with_parent(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    # No thread can run while compiled code holds the interpreter's lock, but Linux can end the process.
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    threading.Thread(target=watch, daemon=True).start()


def show_each_warning_once() -> None:
    """scikit-learn resets Python's own memory of warnings, and would repeat one for every fit."""
    show = warnings.showwarning
    seen: set[tuple[str, int]] = set()

    def show_once(message: Warning | str, category: type[Warning], filename: str, lineno: int, *_: object) -> None:
        if (filename, lineno) not in seen:
            seen.add((filename, lineno))
            show(message, category, filename, lineno)

    setattr(warnings, "showwarning", show_once)


def main() -> None:
    sys.path[:] = [folder for folder in sys.path if Path(folder) != Path(OURS)]
    for pipe in (REQUESTS, REPLIES, CRASHES):
        os.set_inheritable(pipe, False)
    faulthandler.enable(CRASHES, all_threads=False)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A shutdown signals every process. The worker decides when this one ends; dying first would look like a crash.
    signal.signal(signal.SIGTERM, lambda *_: None)
    if hasattr(os, "register_at_fork"):
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
    leave_with_parent(os.getppid())
    compile_users_files_afresh()
    show_each_warning_once()
    serve()
    # A thread that a plug-in left running would hold up an ordinary exit.
    os._exit(0)
