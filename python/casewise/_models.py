"""Reads the fields of a dataclass, a TypedDict, a Pydantic model or any annotated class."""

from __future__ import annotations

import dataclasses
import inspect
import sys
import typing
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

__tracebackhide__ = True

NO_DEFAULT: Any = inspect.Parameter.empty
UNKNOWN_DEFAULT: Any = object()


class Field(NamedTuple):
    name: str
    annotation: Any
    default: Any = NO_DEFAULT
    may_be_absent: bool = False


class Model(NamedTuple):
    fields: list[Field]
    make: Callable[[dict[str, Any]], Any]


def is_model(kind: object) -> bool:
    signs = ("__dataclass_fields__", "__required_keys__", "_fields", "__attrs_attrs__")
    return isinstance(kind, type) and (
        _is_pydantic(kind) or any(hasattr(kind, sign) for sign in signs)
    )


def read_model(kind: Any) -> Model:
    if _is_pydantic(kind):
        return _pydantic_model(kind)
    if hasattr(kind, "__required_keys__"):
        return Model([_key(kind, *hint) for hint in _hints(kind).items()], dict)
    return _callable(kind)


def _is_pydantic(kind: Any) -> bool:
    return hasattr(kind, "__pydantic_fields__") or hasattr(kind, "model_fields")


def _pydantic_model(kind: Any) -> Model:
    is_dataclass = dataclasses.is_dataclass(kind)
    if not is_dataclass:
        # A field may name a class that was defined after the model.
        kind.model_rebuild(raise_errors=False)
    infos = getattr(kind, "__pydantic_fields__", None) or getattr(
        kind, "model_fields", {}
    )
    fields = [
        Field(
            name,
            Any
            if info.annotation is Any and not info.metadata
            else Annotated[info.annotation, info],
            NO_DEFAULT if info.is_required() else info.default,
        )
        for name, info in infos.items()
        if getattr(info, "init", None) is not False
    ]
    aliases = {name: info.validation_alias or name for name, info in infos.items()}
    takes_aliases = getattr(kind, "model_config", {}).get("validate_by_alias", True)

    def make(values: dict[str, Any]) -> Any:
        if getattr(kind, "__pydantic_root_model__", False):
            return kind(*values.values())
        if takes_aliases and all(isinstance(each, str) for each in aliases.values()):
            return kind(**{aliases[name]: value for name, value in values.items()})
        return kind.__pydantic_validator__.validate_python(
            values, by_alias=False, by_name=True
        )

    return Model(fields, make)


def _key(kind: Any, name: str, annotation: Any) -> Field:
    """`__required_keys__` misses `NotRequired` where annotations are strings."""
    may_be_absent = name not in kind.__required_keys__
    while (wrapper := getattr(typing.get_origin(annotation), "_name", None)) in (
        "Required",
        "NotRequired",
        "ReadOnly",
    ):
        if wrapper != "ReadOnly":
            may_be_absent = wrapper == "NotRequired"
        [annotation] = typing.get_args(annotation)
    default = UNKNOWN_DEFAULT if may_be_absent else NO_DEFAULT
    return Field(name, annotation, default, may_be_absent)


def _callable(kind: Any) -> Model:
    parameters = [
        each
        for each in inspect.signature(kind).parameters.values()
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    is_plain_class = isinstance(kind, type) and not is_model(kind)
    hints = _hints(kind.__init__ if is_plain_class else kind)
    fields = []
    for each in parameters:
        annotation = hints.get(each.name, each.annotation)
        if isinstance(annotation, dataclasses.InitVar):
            annotation = annotation.type
        fields.append(Field(each.name, annotation, each.default))
    by_position = [each for each in parameters if each.kind is each.POSITIONAL_ONLY]

    def make(values: dict[str, Any]) -> Any:
        named = dict(values)
        return kind(*[named.pop(p.name, p.default) for p in by_position], **named)

    return Model(fields, make)


def _hints(owner: Any) -> dict[str, Any]:
    try:
        return typing.get_type_hints(owner, include_extras=True)
    except (NameError, TypeError):
        pass
    # One name that exists only for type checkers must not hide the other fields' types.
    hints = {}
    for base in reversed(getattr(owner, "__mro__", [owner])):
        module = sys.modules.get(base.__module__)
        names = {**getattr(module, "__dict__", {}), base.__name__: base}
        for name, annotation in getattr(base, "__annotations__", {}).items():
            hints[name] = _resolved(annotation, names)
    return hints


def _resolved(annotation: Any, names: dict[str, Any]) -> Any:
    holder = type("Holder", (), {"__annotations__": {"it": annotation}})
    try:
        return typing.get_type_hints(holder, names, include_extras=True)["it"]
    except (NameError, TypeError):
        return annotation
