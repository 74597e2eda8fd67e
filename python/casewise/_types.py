"""Makes a column of whatever a user gives as one: a list of values, or a type with its limits."""

from __future__ import annotations

import collections.abc
import contextlib
import enum
import ipaddress
import reprlib
import types
import typing
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path, PurePath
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
from casewise._ranges import LIMITS, Range, finest_place, make_range
from casewise._words import About, did_you_mean

__tracebackhide__ = True

Limits = dict[str, Any]
Enclosing = tuple[Any, ...]
"""The models that a field lies in, outermost first."""

_MOST_VARIED_DEPTH = 3
_RANGES = {
    int: "integer",
    float: "number",
    Decimal: "decimal",
    date: "date",
    time: "time",
    datetime: "datetime",
}
_BOUNDS = dict(zip(("ge", "le", "gt", "lt"), LIMITS))
_LIMIT_NAMES = (
    *_BOUNDS,
    *("multiple_of", "min_length", "max_length", "pattern"),
    *("max_digits", "decimal_places", "uuid_version"),
)
_FORMATS = {
    ipaddress.IPv4Address: "ipv4",
    ipaddress.IPv6Address: "ipv6",
}
# Pydantic's own types, by name, so that it need not be imported.
_PYDANTIC_FORMATS = {
    "EmailStr": "email",
    "AnyUrl": "uri",
    "AnyHttpUrl": "uri",
    "HttpUrl": "uri",
    "Url": "uri",
    "IPvAnyAddress": "ipv4",
    "SecretStr": None,
}
# Far from today, so that the cases do not depend on the clock.
_PYDANTIC_MOMENTS = {
    "PastDate": (date(1970, 1, 1), date(2020, 2, 29)),
    "FutureDate": (date(2400, 2, 29), date(2999, 12, 31)),
    "PastDatetime": (
        datetime(1970, 1, 1, tzinfo=timezone.utc),
        datetime(2020, 2, 29, 23, 59, 59, tzinfo=timezone.utc),
    ),
    "FutureDatetime": (
        datetime(2400, 2, 29, tzinfo=timezone.utc),
        datetime(2999, 12, 31, 23, 59, 59, tzinfo=timezone.utc),
    ),
}
_SEQUENCES = (list, collections.abc.Sequence, collections.abc.Iterable)
_SETS = (set, frozenset, collections.abc.Set)
_MAPS = (dict, collections.abc.Mapping, collections.abc.MutableMapping)
_UNIONS = (Union, getattr(types, "UnionType", Union))


class UnknownTypeError(TypeError):
    """Nothing says which values the type has."""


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
        return _of_type(arguments[0], _limits(notes) | limits, enclosing)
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
    return _of_scalar(kind, limits)


def _alias_of(kind: Any) -> Any:
    """What a `NewType` or a `type` statement stands for."""
    return getattr(kind, "__supertype__", None) or getattr(kind, "__value__", None)


def _notes(notes: Iterable[Any]) -> list[Any]:
    """The notes of an `Annotated`, with those inside Pydantic's `Field`."""
    return [
        each for note in notes for each in getattr(note, "metadata", None) or [note]
    ]


def _limits(notes: list[Any]) -> Limits:
    """annotated-types, Pydantic and msgspec use the same names."""
    found = (
        (name, getattr(note, name, None)) for note in notes for name in _LIMIT_NAMES
    )
    return {name: limit for name, limit in found if limit is not None}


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
        raise _no_values(kind)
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


def _of_scalar(kind: Any, limits: Limits) -> Column:
    if not isinstance(kind, type):
        raise _no_values(kind)
    if kind is bool:
        return Plain("boolean", {})
    if kind in _RANGES:
        return _of_range(_RANGES[kind], limits)
    if kind is str:
        return _of_text(limits)
    if kind is bytes:
        return Converted(_of_text(limits), str.encode, bytes.decode)
    if kind is timedelta:
        bounds = {k: v.total_seconds() for k, v in limits.items() if k in _BOUNDS}
        seconds = make_range("number", {_BOUNDS[k]: v for k, v in bounds.items()})
        return Converted(
            seconds, lambda s: timedelta(seconds=s), timedelta.total_seconds
        )
    if kind is uuid.UUID:
        version = limits.get("uuid_version")
        return Converted(
            _of_text({}, "uuid"), lambda t: uuid.UUID(t, version=version), str
        )
    if kind in (Path, PurePath):
        return Converted(_of_text({"pattern": "^[a-z]{1,8}(/[a-z]{1,8})?$"}), kind, str)
    if kind in _FORMATS:
        return Converted(_of_text({}, _FORMATS[kind]), kind, str)
    if kind.__module__.startswith("pydantic"):
        return _of_pydantic_type(kind, limits)
    raise _no_values(kind)


def _of_pydantic_type(kind: type, limits: Limits) -> Column:
    """The model makes its own type of these values, and drops those that it refuses."""
    name = kind.__name__
    if name in _PYDANTIC_FORMATS:
        return _of_text(limits, _PYDANTIC_FORMATS[name])
    if name in _PYDANTIC_MOMENTS:
        return Listed(_PYDANTIC_MOMENTS[name])
    if name in ("AwareDatetime", "NaiveDatetime"):
        zone = timezone.utc if name == "AwareDatetime" else None
        moments = _of_range("datetime", limits)
        if limits:
            return moments
        return Converted(moments, lambda at: at.replace(tzinfo=zone), lambda at: at)
    raise _no_values(kind)


def _of_text(limits: Limits, format: str | None = None) -> Column:
    pattern = limits.get("pattern")
    form = {
        "minLength": limits.get("min_length"),
        "maxLength": limits.get("max_length"),
        "pattern": getattr(pattern, "pattern", pattern),
        "format": format,
    }
    return Plain("string", form)


def _of_range(kind: str, limits: Limits) -> Column:
    form = {_BOUNDS[name]: limit for name, limit in limits.items() if name in _BOUNDS}
    places = limits.get("decimal_places")
    if "max_digits" in limits:
        most = Decimal((0, (9,) * limits["max_digits"], -(places or 0)))
        if not {"ge", "gt"} & limits.keys():
            form["min"] = most.copy_negate()
        if not {"le", "lt"} & limits.keys():
            form["max"] = most
    if "multiple_of" in limits:
        form["multipleOf"] = limits["multiple_of"]
    elif places is not None:
        form["step"] = Decimal((0, (1,), -places))
    elif form and kind in ("number", "decimal"):
        # As in a JSON Schema: the first value above `gt=0` is a fraction.
        form["step"] = finest_place([*form.values(), 0.1])
    return make_range(kind, form)


def _no_values(kind: Any) -> UnknownTypeError:
    if kind is NO_DEFAULT:
        problem = "it has no type"
    else:
        name = kind.__name__ if type(kind) is type else repr(kind)
        problem = f"there is no telling which values {name} has"
    return UnknownTypeError(
        f"{problem}: list them, or choose a model's fields with instances(Model, field=…)"
    )
