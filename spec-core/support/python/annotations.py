"""Gives a subject its dates and times as the types that its annotations name."""

import datetime
import inspect
import sys
import typing
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import pytest

from .calls import Mismatch


def as_annotated(function: Callable[..., Any], case: dict, arguments: str) -> dict:
    """The case's inputs. An ISO string stays one unless its parameter takes only a date or a time."""
    inputs, hints = case["inputs"], hints_of(function)
    in_order = dict(enumerate(hints.values()))
    try:
        if arguments == "object":
            return conformed(inputs, in_order.get(0))
        if arguments == "positional":
            hints = {name: in_order.get(at) for at, name in enumerate(inputs)}
        return {name: conformed(value, hints.get(name)) for name, value in inputs.items()}
    except ValueError as error:
        problem = f"cannot be run, since a parameter's type has no such value: {error}"
        if case.get("valid", True):
            raise Mismatch(problem) from None
        pytest.skip(problem)


def hints_of(function: Callable[..., Any]) -> dict:
    """Each parameter's type. A Pydantic model has none here, since parsing is its job."""
    try:
        parameters = {} if hasattr(function, "model_fields") else inspect.signature(function).parameters
    except (TypeError, ValueError):
        return {}
    module = sys.modules.get(getattr(function, "__module__", ""))
    return {name: resolved(each.annotation, module) for name, each in parameters.items()}


def resolved(hint: Any, module: Any) -> Any:
    """An annotation may be text, with names that are imported for the type checker alone."""
    dotted = {"datetime": datetime, "dt": datetime} if "datetime." in str(hint) or "dt." in str(hint) else {}
    scope = {**vars(typing), **vars(datetime), **dotted, **getattr(module, "__dict__", {})}
    try:
        return typing.get_type_hints(SimpleNamespace(__annotations__={"it": hint}), scope)["it"]
    except (AttributeError, NameError, SyntaxError, TypeError):
        return None


def conformed(value: Any, hint: Any) -> Any:
    is_union = "Union" in getattr(typing.get_origin(hint), "__name__", "")
    choices = typing.get_args(hint) if is_union else (hint,)
    if isinstance(value, str):
        kinds = [kind for kind in (datetime.date, datetime.datetime, datetime.time) if kind in choices]
        if not kinds or str in choices:
            return value
        with_clock = datetime.time if value[2:3] == ":" else datetime.datetime
        fitting: Any = with_clock if ":" in value else datetime.date
        return (fitting if fitting in kinds else kinds[0]).fromisoformat(value.replace("Z", "+00:00"))
    for choice in choices:
        members = [each for each in typing.get_args(choice) if each is not ...]
        if isinstance(value, list) and members:
            return [conformed(item, members[min(at, len(members) - 1)]) for at, item in enumerate(value)]
        if isinstance(value, dict) and members:
            return {key: conformed(item, members[-1]) for key, item in value.items()}
        if isinstance(value, dict) and hasattr(choice, "__total__"):
            fields, module = choice.__annotations__, sys.modules.get(choice.__module__)
            return {key: conformed(item, resolved(fields.get(key), module)) for key, item in value.items()}
    return value
