"""Makes a column of whatever a user gives as one: a list of values, or a type with its limits."""

from __future__ import annotations

import collections.abc
import contextlib
import enum
import reprlib
import types
import typing
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Any, Literal, Union

from casewise._columns import (
    Alternatives,
    Column,
    Converted,
    Instances,
    Lists,
    Nullable,
    Plain,
    Records,
)
from casewise._listed import Listed
from casewise._models import NO_DEFAULT, Field, is_model, read_model
from casewise._ranges import Range
from casewise._scalars import Limits, UnknownTypeError, limits_in, no_values, of_scalar
from casewise._words import About, did_you_mean

__tracebackhide__ = True

Enclosing = tuple[Any, ...]
"""The models that a field lies in, outermost first."""

_MOST_VARIED_DEPTH = 3
_SEQUENCES = (list, collections.abc.Sequence, collections.abc.Iterable)
_SETS = (set, frozenset, collections.abc.Set)
_MAPS = (dict, collections.abc.Mapping, collections.abc.MutableMapping)
_UNIONS = (Union, getattr(types, "UnionType", Union))


class EndlessModelError(UnknownTypeError):
    """A model that holds itself is followed once."""


def as_column(given: Any) -> Column:
    if isinstance(given, Column):
        return given
    if isinstance(given, type) or typing.get_origin(given) or _alias_of(given):
        return _of_type(given, {}, ())
    if isinstance(given, Mapping):
        raise TypeError(
            "a dict is no column: use records() for dicts, or list its values"
        )
    if isinstance(given, (str, bytes)) or not isinstance(given, Iterable):
        raise TypeError(
            f"{reprlib.repr(given)} is no column: give a list of values, a type, "
            "or a builder's result such as integers(1, 9)"
        )
    return Listed(given)


def as_columns(given: Mapping[str, Any]) -> dict[str, Column]:
    columns = {}
    for name, column in given.items():
        if not isinstance(name, str):
            raise TypeError(f"a column's name is a string, not {name!r}")
        with About(name):
            columns[name] = as_column(column)
    return columns


def or_none(column: Column) -> Column:
    if isinstance(column, Listed):
        if any(value is None for value in column.invalid):
            raise ValueError("None is listed as invalid, so it cannot be optional")
        if any(value is None for value in column.valid):
            return column
    return Nullable(column)


def of_model(
    kind: Any, chosen: Mapping[str, Column], enclosing: Enclosing = ()
) -> Column:
    name = getattr(kind, "__name__", repr(kind))
    if enclosing.count(kind) > 1:
        raise EndlessModelError(f"{name} always holds another {name}")
    model = read_model(kind)
    names = [field.name for field in model.fields]
    for each in chosen:
        if each not in names:
            raise TypeError(f"{name} has no field {each!r}{did_you_mean(each, names)}")
    columns = {}
    for field in model.fields:
        with About(f"{name}.{field.name}"):
            column = chosen.get(field.name) or _of_field(field, (*enclosing, kind))
        if column is not None:
            columns[field.name] = column
    absent = frozenset(field.name for field in model.fields if field.may_be_absent)
    return Instances(kind, Records(columns, absent), model.make)


def _of_field(field: Field, enclosing: Enclosing) -> Column | None:
    """None leaves the field at its default."""
    # Without this, a model with twenty fields of its own type would have thousands.
    is_deep = len(enclosing) > _MOST_VARIED_DEPTH or enclosing[-1] in enclosing[:-1]
    if field.default is not NO_DEFAULT and (is_deep or field.annotation is Any):
        return None
    try:
        return _with_example(_of_type(field.annotation, {}, enclosing), field.default)
    except UnknownTypeError:
        if field.default is NO_DEFAULT:
            raise
        return None


def _with_example(column: Column, default: Any) -> Column:
    """A default is often the one value that a validator accepts, as with `host="localhost"`."""
    if isinstance(column, Nullable):
        return Nullable(_with_example(column.column, default))
    is_usable = type(default) in (int, float, str, Decimal) and default == default  # noqa: PLR0124
    if not is_usable or not isinstance(column, (Plain, Range)):
        return column
    try:
        return replace(
            column, form={**column.form, "examples": [column._token(default)]}
        )
    except (TypeError, ValueError):
        return column


def _of_type(kind: Any, limits: Limits, enclosing: Enclosing) -> Column:
    if isinstance(kind, str):
        # Before 3.11, Python leaves the name in `list["Tree"]` unresolved.
        kind = {getattr(each, "__name__", None): each for each in enclosing}.get(
            kind, kind
        )
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is Annotated:
        notes = _notes(arguments[1:])
        if chosen := [note for note in notes if isinstance(note, Column)]:
            return chosen[-1]
        return _of_type(arguments[0], limits_in(notes) | limits, enclosing)
    if alias := _alias_of(kind):
        if enclosing.count(kind) > 1:
            raise EndlessModelError(f"{kind} always holds another {kind}")
        return _of_type(alias, limits, (*enclosing, kind))
    if origin is Literal or getattr(origin, "_name", None) == "Literal":
        return Listed(arguments)
    if origin in _UNIONS:
        return _of_union(arguments, limits, enclosing)
    if origin is not None and arguments:
        return _of_container(kind, limits, enclosing)
    if kind is Any or kind is object:
        return Listed([1, "a", None])
    if kind is None or kind is type(None):
        return Listed([None])
    if isinstance(kind, type) and issubclass(kind, enum.Enum):
        return Listed(dict.fromkeys(kind.__members__.values()).keys())
    if is_model(kind):
        return of_model(kind, {}, enclosing)
    return of_scalar(kind, limits)


def _alias_of(kind: Any) -> Any:
    """What a `NewType` or a `type` statement stands for."""
    return getattr(kind, "__supertype__", None) or getattr(kind, "__value__", None)


def _notes(notes: Iterable[Any]) -> list[Any]:
    """The notes of an `Annotated`, with those inside Pydantic's `Field`."""
    return [
        each for note in notes for each in getattr(note, "metadata", None) or [note]
    ]


def _of_union(members: tuple[Any, ...], limits: Limits, enclosing: Enclosing) -> Column:
    columns = {}
    is_optional = type(None) in members
    for at, member in enumerate(members, 1):
        name = getattr(member, "__name__", None)
        if name is None or name in columns or typing.get_origin(member):
            name = f"type{at}"
        if member is not type(None):
            with contextlib.suppress(EndlessModelError):
                columns[name] = _of_type(member, limits, enclosing)
    found = list(columns.values())
    if not found:
        if is_optional:
            return Listed([None])
        raise EndlessModelError("each of its types holds the model again")
    if len(found) == 1:
        column = found[0]
    elif len(listed := [each for each in found if isinstance(each, Listed)]) == len(
        found
    ):
        column = Listed([value for each in listed for value in each.valid])
    else:
        column = Alternatives(columns)
    return or_none(column) if is_optional else column


def _of_container(kind: Any, limits: Limits, enclosing: Enclosing) -> Column:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is tuple and arguments[-1] is not ...:
        return _of_tuple(arguments, enclosing)
    if origin not in (*_SEQUENCES, *_SETS, *_MAPS, tuple):
        raise no_values(kind)
    sizes = limits.get("min_length"), limits.get("max_length")
    try:
        if origin in _MAPS:
            item = _of_tuple(arguments, enclosing)
        else:
            item = _of_type(arguments[0], {}, enclosing)
    except EndlessModelError:
        item, sizes = Listed([None]), (0, 0)
    if origin in _SEQUENCES:
        return Lists(item, *sizes)
    if origin in _MAPS:
        return Converted(Lists(item, *sizes, True), dict, lambda d: list(d.items()))
    made = origin if origin in (tuple, frozenset) else set
    return Converted(Lists(item, *sizes, origin in _SETS), made, list)


def _of_tuple(parts: tuple[Any, ...], enclosing: Enclosing) -> Column:
    fields = {str(at): _of_type(part, {}, enclosing) for at, part in enumerate(parts)}
    return Converted(
        Records(fields),
        lambda record: tuple(record.values()),
        lambda items: dict(zip(fields, items)),
    )
