"""JSON whose numbers are exact: a fraction is read as a `Decimal`."""

from __future__ import annotations

import json
from collections.abc import Hashable
from decimal import Decimal
from json.encoder import encode_basestring_ascii
from typing import Any

loads = json.JSONDecoder(parse_float=Decimal).decode


def dumps(value: Any) -> str:
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if isinstance(value, dict):
        entries = [f"{dumps(key)}:{dumps(each)}" for key, each in value.items()]
        return "{" + ",".join(entries) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(dumps, value)) + "]"
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Decimal):
        return _digits(value)
    return json.dumps(value)


def _digits(number: Decimal) -> str:
    """Without trailing zeros, which the engine warns of."""
    if number.is_zero():
        return "-0.0" if number.is_signed() else "0"
    digits = str(number)
    return (
        digits.rstrip("0").rstrip(".")
        if "." in digits and "E" not in digits
        else digits
    )


def identity(value: Any) -> Hashable:
    """Equal for just the values that the engine holds equal: 1 is 1.0, but not `True`."""
    if isinstance(value, list):
        return list, tuple(map(identity, value))
    if isinstance(value, dict):
        return dict, frozenset((key, identity(each)) for key, each in value.items())
    if isinstance(value, bool):
        return bool, value
    if isinstance(value, Decimal) and value.is_zero() and value.is_signed():
        return Decimal, "-0.0"
    scalar: Hashable = value
    return scalar
