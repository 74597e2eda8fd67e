"""The JSON that stands for a Python value, in expressions and in a case's id.

A token is the same in every process, so it never holds an address or the order of a set.
"""

from __future__ import annotations

import dataclasses
import datetime
import enum
import functools
import re
from collections.abc import Mapping
from decimal import Decimal
from pathlib import PurePath
from typing import Any

__tracebackhide__ = True

_MOST_DEPTH = 24
_MOST_DIGITS = 28
_ADDRESS = re.compile(r"\b0x[0-9a-fA-F]{6,}|\bid='?\d{6,}")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Nameless(TypeError):
    """The value has nothing that would be the same in another process."""


def token_of(value: object, depth: int = 0) -> Any:
    """JSON stands for itself, a date for its ISO form, and anything else for its name."""
    if isinstance(value, enum.Enum):
        return _member_name(value)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, (int, float, Decimal)):
        return number_token(value)
    if isinstance(value, str):
        return ascii(value) if _SURROGATE.search(value) else str.__str__(value)
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if depth < _MOST_DEPTH:
        if isinstance(value, list) or type(value) is tuple:
            return [token_of(item, depth + 1) for item in value]
        if isinstance(value, dict) and all(type(key) is str for key in value):
            return {token_of(k): token_of(v, depth + 1) for k, v in value.items()}
    return _own_name(value) or spell(value, depth)


def number_token(number: float | Decimal) -> Any:
    if isinstance(number, int):
        return int(number) if -(2**127) <= number < 2**128 else hex(number)
    is_float = isinstance(number, float)
    exact = Decimal(float.__repr__(number) if isinstance(number, float) else number)
    if exact.is_nan():
        return "NaN"
    fits = len(exact.as_tuple().digits) <= _MOST_DIGITS > abs(exact.adjusted())
    return exact if exact.is_finite() and (is_float or fits) else str(exact)


def spell(value: object, depth: int = 0) -> str:
    """Like `repr`, as in `Put(key='a', ttl={1, 2})`. It tells apart values of one token."""
    kind = type(value).__name__
    if depth >= _MOST_DEPTH:
        raise Nameless
    if isinstance(value, enum.Enum):
        return f"{kind}.{_member_name(value)}"
    if isinstance(value, (str, bytes, bytearray)):
        return repr(value)
    if isinstance(value, PurePath):
        return f"Path({value.as_posix()!r})"
    if name := _own_name(value):
        owner = getattr(value, "__module__", None)
        name = getattr(value, "__qualname__", name)
        return f"{owner}.{name}" if owner else name
    shown = repr(value)
    has_address = _ADDRESS.search(shown)
    # Braces may hold a set, whose order changes.
    if not has_address and "{" not in shown and not dataclasses.is_dataclass(value):
        return shown
    parts = _parts(value, depth + 1)
    if parts is not None:
        return f"{kind}({', '.join(parts)})"
    if has_address:
        raise Nameless
    return shown


def _member_name(member: enum.Enum) -> str:
    # Several flags together have a name only from Python 3.11 on.
    if isinstance(member, enum.Flag) and member.name not in type(member).__members__:
        flags = type(member).__members__.items()
        return "|".join(name for name, flag in flags if flag and flag in member) or "0"
    return member.name


def _own_name(value: object) -> str | None:
    """Of a class, a function or a module."""
    name = getattr(value, "__name__", None)
    if name == "<lambda>":
        raise Nameless
    # `list[int]` passes for `list`.
    is_generic = hasattr(value, "__origin__")
    return name if isinstance(name, str) and not is_generic else None


def _parts(value: object, depth: int) -> list[str] | None:
    if isinstance(value, Mapping):
        return sorted(f"{spell(k, depth)}: {spell(v, depth)}" for k, v in value.items())
    if isinstance(value, (set, frozenset)):
        return sorted(spell(item, depth) for item in value)
    if isinstance(value, (list, tuple)) and not hasattr(value, "_fields"):
        return [spell(item, depth) for item in value]
    if isinstance(value, BaseException):
        return [spell(item, depth) for item in value.args]
    if isinstance(value, functools.partial):
        return [spell(each, depth) for each in (value.func, value.args, value.keywords)]
    names = _field_names(value)
    return [f"{name}={spell(getattr(value, name), depth)}" for name in names] or None


def _field_names(value: object) -> list[str]:
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.compare]
    elif isinstance(value, tuple):
        names = list(getattr(value, "_fields", ()))
    else:
        slots = (vars(kind).get("__slots__", ()) for kind in type(value).__mro__)
        names = [*getattr(value, "__dict__", ()), *(n for each in slots for n in each)]
        names = [name for name in names if not name.startswith("_")]
    return [name for name in names if hasattr(value, name)]
