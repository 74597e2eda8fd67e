"""Makes a subject's arguments from plain inputs, where the spec's columns name their classes."""

import enum
import functools
import importlib
import inspect
from collections.abc import Callable
from typing import Any

from .observations import as_data


def with_classes(module: str, path: str, plans: dict, is_method: bool) -> Callable[..., Any]:
    """The function at `path`, taking plain inputs. A method's instance is the input `self`."""
    home = importlib.import_module(module)
    *owners, name = path.split(".")
    owner: Any = functools.reduce(getattr, owners, home)
    function = getattr(owner, name)

    @functools.wraps(function)
    def call(*listed: Any, **named: Any) -> Any:
        given = {**dict(zip(plans, listed)), **named}  # noqa: B905, RUF100
        made = {key: built(value, plans.get(key, {}), home) for key, value in given.items()}
        before = {key: repr(as_data(value)) for key, value in made.items()}
        arguments, callee = dict(made), function
        try:
            if is_method:
                callee = getattr(arguments.pop("self") if "self" in made else owner(), name)
                if not inspect.ismethod(callee) and not callable(function):
                    return callee
            return callee(*arguments.values()) if listed else callee(**arguments)
        finally:
            for key, value in made.items():
                if value is not given[key] and repr(as_data(value)) != before[key]:
                    write_back(given[key], as_data(value))

    return call


def built(value: Any, plan: dict, home: Any) -> Any:
    plan = next((each for each in plan.get("anyOf", [plan]) if is_for(each, value)), {})
    if isinstance(value, list) and plan:
        value = [
            built(item, plan["items"][min(at, len(plan["items"]) - 1)], home) for at, item in enumerate(value)
        ]
    if isinstance(value, dict) and plan:
        fields = plan.get("fields", {})
        value = {
            key: built(item, fields.get(key, plan.get("others", {})), home) for key, item in value.items()
        }
    if "class" not in plan:
        return value
    module, _, name = plan["class"].rpartition(":")
    is_own = not module and hasattr(home, name)
    place = home if is_own else importlib.import_module(module or "builtins")
    kind = getattr(place, name)
    if isinstance(value, dict):
        return kind(**value)
    if isinstance(kind, enum.EnumMeta):
        return kind[value]
    return kind.fromisoformat(value) if hasattr(kind, "fromisoformat") else kind(value)


def is_for(plan: dict, value: Any) -> bool:
    if isinstance(value, list):
        return "items" in plan
    if isinstance(value, dict):
        return "others" in plan or ("fields" in plan and value.keys() <= plan["fields"].keys())
    is_plain = isinstance(value, (str, int, float)) and not plan.keys() & {"items", "fields", "others"}
    return is_plain and value in plan.get("valid", [value])


def write_back(plain: Any, state: Any) -> None:
    """Shows in the input what became of the object that was made from it."""
    if isinstance(plain, list):
        state = state.get("members", state) if isinstance(state, dict) else state
        plain[:] = state if isinstance(state, (list, tuple)) else [state]
    if isinstance(plain, dict):
        plain.clear()
        plain.update(state if isinstance(state, dict) else {"state": state})
