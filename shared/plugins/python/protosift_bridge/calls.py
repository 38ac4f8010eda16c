"""Calls a selector or a classifier, and turns its answer into arrays."""

from __future__ import annotations

import ast
import copy
import inspect
import reprlib
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from .errors import Refusal
from .offers import SCORING_METHODS, is_function, parameters_of, returns_of, seed_parameter

Array = NDArray[np.generic]
Answer = tuple[dict[str, object], list[Array]]


class Estimator(Protocol):
    def fit(self, X: Array, y: Array) -> object: ...
    def predict(self, X: Array) -> object: ...
    def fit_resample(self, X: Array, y: Array) -> tuple[Array, Array]: ...


class Call(NamedTuple):
    target: object
    X: Array
    y: Array
    test: Array
    seed: int
    params: dict[str, object]
    # The kind of class scores that is wanted.
    scores: str | None


def literal(value: object) -> object:
    """JSON has no tuples and cannot tell 1.0 from 1, so such values come as text."""
    try:
        return ast.literal_eval(value) if isinstance(value, str) else value
    except (ValueError, SyntaxError):
        return value


def call_seeded(call: Call, arrays: Sequence[Array]) -> object:
    target = cast(Callable[..., object], call.target)
    parameters = parameters_of(target)
    name = seed_parameter(parameters)
    if name:
        return target(*arrays, **{name: call.seed, **call.params})
    takes_any = arrays and any(one.kind == one.VAR_POSITIONAL for one in parameters.values())
    return target(*arrays, *([call.seed] if takes_any else []), **call.params)


def fresh_estimator(call: Call) -> Estimator:
    is_class = inspect.isclass(call.target)
    estimator = call_seeded(call, []) if is_class else copy.deepcopy(call.target)
    if hasattr(estimator, "get_params") and hasattr(estimator, "set_params"):
        if not is_class:
            estimator.set_params(**call.params)
        unseeded = [
            name
            for name, value in estimator.get_params().items()
            if name.split("__")[-1] == "random_state" and value is None
        ]
        estimator.set_params(**dict.fromkeys(unseeded, call.seed))
        # It would print up to a hundred lines a fit.
        is_lightgbm = type(estimator).__module__.startswith("lightgbm")
        if is_lightgbm and not {"verbose", "verbosity"} & set(estimator.get_params()):
            estimator.set_params(verbose=-1)
    return cast(Estimator, estimator)


def numbers(value: object, dimensions: int, what: str) -> Array:
    try:
        array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
        is_numeric = array.dtype.kind in "biuf"
    except ValueError:
        is_numeric = False
    if not is_numeric or (array.ndim != dimensions and array.size > 0):
        if isinstance(value, np.ndarray):
            raise Refusal(f"it returned an array of {value.dtype} with shape {value.shape} where {what} were expected")
        raise Refusal(f"it returned {reprlib.repr(value)} where {what} were expected")
    return array


def steps_of(estimator: object) -> list[object]:
    """A pipeline's steps, without those that are turned off."""
    if not hasattr(estimator, "steps"):
        return [] if estimator is None or isinstance(estimator, str) else [estimator]
    return [inner for _, step in estimator.steps for inner in steps_of(step)]


def resample(sampler: Estimator, X: Array, y: Array) -> object:
    """Row numbers where every sampler says which rows it kept, and else prototypes."""
    new_X, new_y = sampler.fit_resample(X.copy(), y.copy())
    steps = steps_of(sampler)
    transformers = [step for step in steps if not hasattr(step, "fit_resample")]
    kept = [getattr(step, "sample_indices_", None) for step in steps if hasattr(step, "fit_resample")]
    if all(indices is not None for indices in kept):
        rows = np.arange(len(y))
        for indices in kept:
            rows = rows[indices]
        is_subset = len(np.unique(rows)) == len(rows)
        if np.array_equal(y[rows], new_y):
            if transformers or np.array_equal(X[rows], new_X):
                return rows if is_subset else (X[rows], new_y)
    if transformers:
        raise Refusal(
            f"its step {type(transformers[0]).__name__} transforms the rows, and a sampler does not say which it kept, "
            "so classifiers would be trained on other columns than they are tested on; "
            "write a function that returns row numbers, or prototypes in the columns of X"
        )
    return new_X, new_y


def select(call: Call) -> Answer:
    X, y = call.X, call.y
    answer = call_seeded(call, [X, y]) if is_function(call.target) else resample(fresh_estimator(call), X, y)
    if isinstance(answer, dict) and "scores" in answer:
        return {"form": "scores"}, [numbers(answer["scores"], 1, "scores")]
    if isinstance(answer, (tuple, list)) and len(answer) == 2 and not np.isscalar(answer[1]):
        new_X, new_y = numbers(answer[0], 2, "rows of numbers"), numbers(answer[1], 1, "class numbers")
        return {"form": "prototypes", "rows": len(new_X), "columns": new_X.shape[-1]}, [new_X, new_y]
    if isinstance(answer, tuple) and len(answer) == 1 and not np.isscalar(answer[0]):
        answer = answer[0]  # as np.where gives it
    if isinstance(answer, (set, frozenset)) or inspect.isgenerator(answer):
        answer = list(answer)
    rows = numbers(answer, 1, "row numbers, a mask, scores or (X, y)")
    return {"form": {"b": "mask", "f": "floats"}.get(rows.dtype.kind, "rows")}, [rows]


def class_scores(estimator: Estimator, test: Array, kind: str) -> Array:
    method = SCORING_METHODS[kind]
    is_pairwise = getattr(steps_of(estimator)[-1], "decision_function_shape", None) == "ovo"
    if is_pairwise and kind != "probabilities" and len(getattr(estimator, "classes_")) > 2:
        raise Refusal('with decision_function_shape "ovo" its scores are for pairs of classes')
    scores = np.asarray(getattr(estimator, method)(test))
    if scores.ndim == 1:
        # Of two classes, only the second's score is given.
        scores = np.column_stack([1 - scores if kind == "probabilities" else -scores, scores])
    return numbers(scores, 2, "class scores")[:, np.argsort(getattr(estimator, "classes_", range(scores.shape[1])))]


def labels_of(predicted: object, rows: int) -> Array:
    is_column = getattr(predicted, "shape", None) == (rows, 1)
    return numbers(np.ravel(np.asarray(predicted)) if is_column else predicted, 1, "class numbers")


def classify(call: Call) -> Answer:
    """The labels, then the class scores. A function gives one or the other."""
    if is_function(call.target):
        answer = call_seeded(call, [call.X, call.y, call.test])
        if returns_of(call.target):
            scores = numbers(answer, 2, "rows of class scores")
            return {"shape": [len(scores), scores.shape[-1]]}, [scores]
        labels = labels_of(answer, len(call.test))
        return {"labels": len(labels)}, [labels]
    estimator = fresh_estimator(call)
    estimator.fit(call.X, call.y)
    if not call.scores:
        labels = labels_of(estimator.predict(call.test), len(call.test))
        return {"labels": len(labels)}, [labels]
    # An estimator may transform its input in place.
    labels = labels_of(estimator.predict(call.test.copy()), len(call.test))
    scores = class_scores(estimator, call.test, call.scores)
    return {"labels": len(labels), "shape": scores.shape}, [labels, scores]
