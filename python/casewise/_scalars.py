"""The columns of types that hold no other type: numbers, dates, strings and their like."""

from __future__ import annotations

import ipaddress
import uuid
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path, PurePath
from typing import Any

from casewise._columns import Column, Converted, Plain
from casewise._listed import Listed
from casewise._models import NO_DEFAULT
from casewise._ranges import LIMITS, finest_place, make_range

__tracebackhide__ = True

Limits = dict[str, Any]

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


class UnknownTypeError(TypeError):
    """Nothing says which values the type has."""


def limits_in(notes: list[Any]) -> Limits:
    """annotated-types, Pydantic and msgspec use the same names."""
    found = (
        (name, getattr(note, name, None)) for note in notes for name in _LIMIT_NAMES
    )
    return {name: limit for name, limit in found if limit is not None}


def of_scalar(kind: Any, limits: Limits) -> Column:
    if not isinstance(kind, type):
        raise no_values(kind)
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
    raise no_values(kind)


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
    raise no_values(kind)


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


def no_values(kind: Any) -> UnknownTypeError:
    if kind is NO_DEFAULT:
        problem = "it has no type"
    else:
        name = kind.__name__ if type(kind) is type else repr(kind)
        problem = f"there is no telling which values {name} has"
    return UnknownTypeError(
        f"{problem}: list them, or choose a model's fields with instances(Model, field=…)"
    )
