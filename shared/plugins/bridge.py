"""Runs Python plug-ins for protosift. python-process.ts starts it and describes the messages."""

import ast
import contextlib
import copy
import faulthandler
import functools
import importlib
import importlib.machinery
import importlib.util
import inspect
import json
import os
import platform
import random
import reprlib
import signal
import struct
import sys
import sysconfig
import threading
import time
import traceback
import warnings
from pathlib import Path

try:
    import numpy as np
except ImportError:
    np = None

REQUESTS, REPLIES, CRASHES = 3, 4, 5
PREFIX = struct.Struct("=dd")
USUAL_NAMES = ("select", "classify")
ARRAYS_TAKEN = {"selector": 2, "classifier": 3}
METHODS_NEEDED = {"selector": ["fit_resample"], "classifier": ["fit", "predict"]}
STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))


class Refusal(Exception):
    """A fault that its message explains, with no traceback."""


class OutOfTime(BaseException):
    """Not an Exception, so that a plug-in's own `except Exception` lets it through."""


def holds_packages(path):
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(path).parts)


def is_installed(file):
    return STANDARD_LIBRARY in Path(file).parents or holds_packages(file)


def compile_users_files_afresh():
    """Python trusts a .pyc by its source's size and whole second, so a quick edit could run as the old code."""
    loader = importlib.machinery.SourceFileLoader
    cached_code = loader.get_code

    def get_code(self, name):
        if is_installed(self.path):
            return cached_code(self, name)
        return self.source_to_code(self.get_data(self.path), self.path)

    loader.get_code = get_code


def seed_globals(seed):
    random.seed(seed)
    np.random.seed(seed)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)


@functools.lru_cache(maxsize=None)
def load_module(location, is_file):
    if np is None:
        raise Refusal(f"{sys.executable} has no NumPy, which plug-ins need")
    seed_globals(0)
    if not is_file:
        return importlib.import_module(location)
    path = Path(location)
    if str(path.parent) not in sys.path:
        # After the standard library: a file called selectors.py or random.py must not replace a module of it.
        place = next((at for at, folder in enumerate(sys.path) if holds_packages(folder)), len(sys.path))
        sys.path.insert(place, str(path.parent))
    spec = importlib.util.spec_from_file_location(f"plugin_{path.stem.replace('.', '_')}", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def imported_names(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            yield node.module.split(".")[0]


def users_files(name):
    """The sources of a top-level module or package, unless it is installed and so has a version."""
    spec = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else importlib.util.find_spec(name)
    if spec is None:
        return []
    folders = [folder for folder in spec.submodule_search_locations or [] if not is_installed(folder)]
    if folders:
        suffixes = (".py", *importlib.machinery.EXTENSION_SUFFIXES)
        return sorted(str(file) for folder in folders for file in Path(folder).rglob("*") if file.name.endswith(suffixes))
    return [spec.origin] if spec.has_location and not is_installed(spec.origin) else []


def version_of(name):
    version = getattr(sys.modules.get(name), "__version__", None)
    if version is None and name not in getattr(sys, "stdlib_module_names", ()):
        from importlib import metadata

        version = next((found.version for found in metadata.distributions(name=name)), None)
    return version


def dependencies(location, is_file):
    """Imports are read from the text, so that one inside a function counts too."""
    top = location.split(".")[0]
    sources, packages = ([location], set()) if is_file else (users_files(top), {top})
    for file in sources:
        if not file.endswith(".py"):
            continue
        tree = ast.parse(Path(file).read_bytes(), file)
        packages.update(imported_names(tree.body))
        for name in imported_names(ast.walk(tree)):
            sources.extend(found for found in users_files(name) if found not in sources)
    versions = {name: version_of(name) for name in packages if not users_files(name)}
    environment = {name: str(version) for name, version in versions.items() if version is not None}
    return {"sources": sources, "environment": {**environment, "python": platform.python_version()}}


def is_estimator(target):
    return not inspect.ismodule(target) and (hasattr(target, "fit") or hasattr(target, "fit_resample"))


def is_function(target):
    return callable(target) and not inspect.isclass(target) and not is_estimator(target)


def parameters_of(target):
    try:
        return inspect.signature(target).parameters
    except ValueError:
        # Compiled code may have no signature.
        return inspect.signature(lambda *args, **kwargs: None).parameters


def seed_parameter(parameters):
    return next((name for name in parameters if name.strip("_") in ("seed", "random_state")), None)


def parameters_in_role(target, role):
    """What a study may set and must set, or None if the target cannot play the role."""
    if not is_function(target):
        if not all(hasattr(target, method) for method in METHODS_NEEDED[role]):
            return None
        if not inspect.isclass(target):
            return {"accepted": list(target.get_params()) if hasattr(target, "get_params") else []}
    parameters = list(parameters_of(target).values())
    named = [one for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
    seed = seed_parameter(one.name for one in named)
    if is_function(target):
        arrays, named = named[: ARRAYS_TAKEN[role]], named[ARRAYS_TAKEN[role] :]
        takes_any = any(one.kind == one.VAR_POSITIONAL for one in parameters)
        if not takes_any and (len(arrays) < ARRAYS_TAKEN[role] or any(one.name == seed for one in arrays)):
            return None
    found = {"required": [one.name for one in named if one.default is one.empty and one.name != seed]}
    if not any(one.kind == one.VAR_KEYWORD for one in parameters):
        found["accepted"] = [one.name for one in named]
    return found


def offer_of(name, target):
    roles = {role: parameters_in_role(target, role) for role in ARRAYS_TAKEN}
    return {"name": name, "roles": {role: found for role, found in roles.items() if found is not None}}


def is_own(name, target, module):
    """A worker offers all that passes, so it leaves out the functions and classes that a file merely imports."""
    if name in USUAL_NAMES:
        return callable(target)
    if is_function(target) or inspect.isclass(target):
        return getattr(target, "__module__", None) == module.__name__
    return is_estimator(target)


def inspect_module(request, _arrays):
    module = load_module(request["location"], request["isFile"])
    wanted = request.get("name")
    if wanted and hasattr(module, wanted):
        offers = [offer_of(wanted, getattr(module, wanted))]
    elif wanted:
        offers = [{"name": name, "roles": {}} for name in dir(module) if not name.startswith("_")]
    else:
        public = {name: target for name, target in vars(module).items() if not name.startswith("_")}
        offers = [offer_of(name, target) for name, target in public.items() if is_own(name, target, module)]
    return {"offers": offers, **dependencies(request["location"], request["isFile"])}, []


def literal(value):
    """JSON has no tuples and cannot tell 1.0 from 1, so such values come as text."""
    try:
        return ast.literal_eval(value) if isinstance(value, str) else value
    except (ValueError, SyntaxError):
        return value


def call_seeded(target, arrays, seed, params):
    parameters = parameters_of(target)
    name = seed_parameter(parameters)
    if name:
        return target(*arrays, **{name: seed, **params})
    takes_any = arrays and any(one.kind == one.VAR_POSITIONAL for one in parameters.values())
    return target(*arrays, *([seed] if takes_any else []), **params)


def fresh_estimator(target, seed, params):
    estimator = call_seeded(target, [], seed, params) if inspect.isclass(target) else copy.deepcopy(target)
    if hasattr(estimator, "get_params"):
        if not inspect.isclass(target):
            estimator.set_params(**params)
        unseeded = [
            name
            for name, value in estimator.get_params().items()
            if name.split("__")[-1] == "random_state" and value is None
        ]
        estimator.set_params(**dict.fromkeys(unseeded, seed))
    return estimator


def numbers(value, dimensions, what):
    try:
        array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
        is_numeric = array.dtype.kind in "biuf"
    except ValueError:
        is_numeric = False
    if not is_numeric or (array.ndim != dimensions and array.size > 0):
        is_array = isinstance(value, np.ndarray)
        found = f"an array of {value.dtype} with shape {value.shape}" if is_array else reprlib.repr(value)
        raise Refusal(f"it returned {found} where {what} were expected")
    return array


def resample(sampler, X, y):
    """Row numbers where the sampler says which rows it kept, and else its prototypes."""
    new_X, new_y = sampler.fit_resample(X.copy(), y.copy())
    rows = getattr(sampler, "sample_indices_", None)
    is_subset = rows is not None and len(np.unique(rows)) == len(rows)
    return rows if is_subset and np.array_equal(X[rows], new_X) and np.array_equal(y[rows], new_y) else (new_X, new_y)


def select(target, X, y, _test, seed, params):
    if is_function(target):
        answer = call_seeded(target, [X, y], seed, params)
    else:
        answer = resample(fresh_estimator(target, seed, params), X, y)
    if isinstance(answer, (tuple, list)) and len(answer) == 2 and not np.isscalar(answer[1]):
        new_X, new_y = numbers(answer[0], 2, "rows of numbers"), numbers(answer[1], 1, "class numbers")
        return {"form": "prototypes", "rows": len(new_X), "columns": new_X.shape[-1]}, [new_X, new_y]
    if isinstance(answer, tuple) and len(answer) == 1 and not np.isscalar(answer[0]):
        answer = answer[0]  # as np.where gives it
    if isinstance(answer, (set, frozenset)) or inspect.isgenerator(answer):
        answer = list(answer)
    rows = numbers(answer, 1, "row numbers, a mask or (X, y)")
    return {"form": "mask" if rows.dtype == bool else "rows"}, [rows]


def classify(target, X, y, test, seed, params):
    if is_function(target):
        predicted = call_seeded(target, [X, y, test], seed, params)
    else:
        estimator = fresh_estimator(target, seed, params)
        estimator.fit(X, y)
        predicted = estimator.predict(test)
    if getattr(predicted, "shape", None) == (len(test), 1):
        predicted = np.ravel(predicted)
    return {}, [numbers(predicted, 1, "class numbers")]


@contextlib.contextmanager
def time_limit(alarm):
    interruptions = []

    def interrupt(*_):
        interruptions.append(True)
        raise OutOfTime(alarm["message"])

    is_set = alarm and hasattr(signal, "setitimer")
    if is_set:
        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, max(alarm["seconds"], 0.001))
    try:
        yield
    finally:
        if is_set:
            signal.setitimer(signal.ITIMER_REAL, 0)
    # A bare `except:` may have answered with a fallback, which would depend on the machine's speed.
    if interruptions:
        raise OutOfTime(alarm["message"])


def run_method(request, arrays):
    target = getattr(load_module(request["location"], request["isFile"]), request["name"])
    rows, columns = request["rows"], request["columns"]
    labels_at = len(arrays) - 4 * rows
    values = np.frombuffer(arrays, np.float64, labels_at // 8).reshape(-1, columns)
    y = np.frombuffer(arrays, np.int32, rows, labels_at).astype(np.int64)
    params = {name: literal(value) for name, value in request["params"].items()}
    seed_globals(request["seed"])
    method = select if request["action"] == "select" else classify
    with time_limit(request.get("alarm")):
        return method(target, values[:rows], y, values[rows:], request["seed"], params)


def describe_error(error):
    if isinstance(error, Refusal):
        return {"error": str(error)}
    described = traceback.TracebackException.from_exception(error)
    ours = (__file__, importlib.__file__, "<frozen")
    described.stack[:] = [frame for frame in described.stack if not frame.filename.startswith(ours)]
    is_late = isinstance(error, OutOfTime)
    return {
        "error": str(error) if is_late else "".join(described.format_exception_only()).strip(),
        "traceback": "".join(described.format()).strip(),
        "kind": "timeout" if is_late else "error",
    }


def serve(requests, replies):
    while prefix := requests.read(PREFIX.size):
        text_bytes, array_bytes = map(int, PREFIX.unpack(prefix))
        request = json.loads(requests.read(text_bytes))
        arrays = bytearray(array_bytes)
        requests.readinto(arrays)
        try:
            header, results = (inspect_module if request["action"] == "inspect" else run_method)(request, arrays)
        except (Exception, SystemExit, OutOfTime) as error:
            header, results = describe_error(error), []
        text = json.dumps(header).encode()
        values = b"".join(result.astype(np.float64).tobytes() for result in results)
        replies.write(PREFIX.pack(len(text), len(values)) + text + values)
        replies.flush()


def leave_with_parent(parent):
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def show_each_warning_once():
    """scikit-learn resets Python's own memory of warnings, and would repeat one for every fit."""
    show, seen = warnings.showwarning, set()

    def show_once(message, category, filename, lineno, *rest, **named):
        if (filename, lineno) not in seen:
            seen.add((filename, lineno))
            show(message, category, filename, lineno, *rest, **named)

    warnings.showwarning = show_once


def main():
    sys.path[:] = [folder for folder in sys.path if Path(folder) != Path(__file__).parent]
    for pipe in (REQUESTS, REPLIES, CRASHES):
        os.set_inheritable(pipe, False)
    faulthandler.enable(CRASHES, all_threads=False)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A shutdown signals every process. The worker decides when this one ends; dying first would look like a crash.
    signal.signal(signal.SIGTERM, lambda *_: None)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
    threading.Thread(target=leave_with_parent, args=[os.getppid()], daemon=True).start()
    compile_users_files_afresh()
    show_each_warning_once()
    serve(open(REQUESTS, "rb"), open(REPLIES, "wb"))
    # A thread that a plug-in left running would hold up an ordinary exit.
    os._exit(0)


if __name__ == "__main__":
    main()
