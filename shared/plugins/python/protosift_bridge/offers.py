"""Finds which of a module's functions, classes and estimators can play which role."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Mapping
from types import ModuleType

USUAL_NAMES = ("select", "rank", "classify")
ARRAYS_TAKEN = {"selector": 2, "classifier": 3}
METHODS_NEEDED = {"selector": ["fit_resample"], "classifier": ["fit", "predict"]}
SCORING_METHODS = {"probabilities": "predict_proba", "decision values": "decision_function"}


def is_estimator(target: object) -> bool:
    return not inspect.ismodule(target) and (hasattr(target, "fit") or hasattr(target, "fit_resample"))


def is_function(target: object) -> bool:
    return callable(target) and not inspect.isclass(target) and not is_estimator(target)


def parameters_of(target: object) -> Mapping[str, inspect.Parameter]:
    assert callable(target)
    try:
        return inspect.signature(target).parameters
    except ValueError:
        # Compiled code may have no signature.
        return inspect.signature(lambda *args, **kwargs: None).parameters


def seed_parameter(parameters: Iterable[str]) -> str | None:
    return next((name for name in parameters if name.strip("_") in ("seed", "random_state")), None)


def parameters_in_role(target: object, role: str) -> dict[str, object] | None:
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
    required = [one.name for one in named if one.default is one.empty and one.name != seed]
    if any(one.kind == one.VAR_KEYWORD for one in parameters):
        return {"required": required}
    return {"required": required, "accepted": [one.name for one in named]}


def returns_of(target: object) -> object:
    """What a function says that it returns, or the class scores that an estimator has."""
    if is_function(target):
        return getattr(target, "returns", None)
    # scikit-learn hides predict_proba on an instance whose parameters rule it out, as those of SVC() do.
    is_conditional = hasattr(target, "predict_proba") and not inspect.isfunction(
        inspect.getattr_static(target, "predict_proba", None)
    )
    if inspect.isclass(target) and is_conditional:
        if all(one.default is not one.empty for one in parameters_of(target).values()):
            target = target()
    return next((kind for kind, method in SCORING_METHODS.items() if hasattr(target, method)), None)


def offer_of(name: str, target: object) -> dict[str, object]:
    roles = {role: parameters_in_role(target, role) for role in ARRAYS_TAKEN}
    able = {role: found for role, found in roles.items() if found is not None}
    returns = returns_of(target) if able else None
    offer = {"name": name, "roles": able, "isPipeline": "selector" in able and hasattr(target, "steps")}
    return {**offer, **({} if returns is None else {"returns": str(returns)})}


def is_own(name: str, target: object, module: ModuleType) -> bool:
    """A worker offers all that passes, so it leaves out the functions and classes that a file merely imports."""
    if name in USUAL_NAMES:
        return callable(target)
    if is_function(target) or inspect.isclass(target):
        return getattr(target, "__module__", None) == module.__name__
    return is_estimator(target)


def offers_of(module: ModuleType, wanted: str | None) -> list[dict[str, object]]:
    if wanted and hasattr(module, wanted):
        return [offer_of(wanted, getattr(module, wanted))]
    if wanted:
        return [{"name": name, "roles": {}} for name in dir(module) if not name.startswith("_")]
    public = {name: target for name, target in vars(module).items() if not name.startswith("_")}
    return [offer_of(name, target) for name, target in public.items() if is_own(name, target, module)]
