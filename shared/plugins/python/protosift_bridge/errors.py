"""How a fault is told to protosift."""

import importlib
import os
import traceback


class Refusal(Exception):
    """A fault that its message explains, with no traceback."""


class OutOfTime(BaseException):
    """Not an Exception, so that a plug-in's own `except Exception` lets it through."""


def describe_error(error: BaseException) -> dict[str, object]:
    if isinstance(error, Refusal):
        return {"error": str(error)}
    described = traceback.TracebackException.from_exception(error)
    ours = (os.path.dirname(__file__), importlib.__file__, "<frozen")
    described.stack[:] = [frame for frame in described.stack if not frame.filename.startswith(ours)]
    is_late = isinstance(error, OutOfTime)
    return {
        "error": str(error) if is_late else "".join(described.format_exception_only()).strip(),
        "traceback": "".join(described.format()).strip(),
        "kind": "timeout" if is_late else "error",
    }
