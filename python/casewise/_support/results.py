"""Compares a result with the one that a case expects.

An expected value is plain data, so that the cases can stand above this code. `pytest.approx` holds a
number's margin, and the key `...` allows more fields.
"""

import datetime
import enum
import numbers
import re
import uuid
from fractions import Fraction
from typing import Any

from .calls import Mismatch, Outcome, fields_of


def assert_result(outcome: Outcome, case: dict) -> None:
    # Only with wholes.
    if "returns" in case and outcome.whole is not None and matches(outcome.whole, case["returns"]):
        return
    if "returns" in case and not matches(outcome.value, case["returns"]):
        raise Mismatch(f"must return {case['returns']!r}, but returned {outcome.value!r}")


def matches(actual: Any, expected: Any) -> bool:
    if isinstance(actual, enum.Enum):
        # A name counts only where it is not another member's value.
        is_a_value = any(matches(member.value, expected) for member in type(actual))
        return (actual.name == expected and not is_a_value) or matches(actual.value, expected)
    # Only with specials.
    if isinstance(expected, float) and str(expected) in ("nan", "inf", "-inf", "-0.0"):
        return is_special(actual, str(expected))
    # Only with moments.
    if isinstance(expected, str) and isinstance(actual, (datetime.date, datetime.time)):
        return is_moment(actual, expected)
    # Only with strings.
    if isinstance(expected, str):
        return isinstance(actual, (str, uuid.UUID)) and str(actual) == expected
    # Only with lists.
    if isinstance(expected, list):
        is_as_long = isinstance(actual, (list, tuple)) and len(actual) == len(expected)
        return is_as_long and all(map(matches, actual, expected))
    # Only with objects.
    if isinstance(expected, dict):
        return has_fields(actual, expected)
    # Only with numbers.
    if expected is not None and not isinstance(expected, bool):
        return is_number(actual, expected)
    return actual is expected


def has_fields(actual: Any, expected: dict) -> bool:
    found = fields_of(actual)
    if actual is None or type(actual) in (bool, int, float, str, list, tuple):
        return False
    if ... not in expected and (found is None or not found.keys() <= expected.keys()):
        return False
    keys = (key for key in expected if key is not ...)
    values = ((found[key] if found and key in found else getattr(actual, key, ...), key) for key in keys)
    return all(matches(value, expected[key]) for value, key in values)


def is_number(actual: Any, expected: Any) -> bool:
    """A float counts as the digits that it prints, and as the number that it is."""
    kinds: tuple = (numbers.Number,)
    # Only with amounts.
    kinds += (str,)
    margin = Fraction(0)
    # Only with margins.
    if hasattr(expected, "abs"):
        expected, margin = expected.expected, Fraction(str(expected.abs))
    try:
        readings = [Fraction(str(actual)), Fraction(actual if isinstance(actual, float) else str(actual))]
    except (ValueError, ZeroDivisionError):
        return False
    return isinstance(actual, kinds) and any(abs(it - Fraction(str(expected))) <= margin for it in readings)


def is_special(actual: Any, name: str) -> bool:
    """NaN, an infinity or -0.0, as a float, a Decimal or the text that a spec writes."""
    if isinstance(actual, numbers.Number) and not isinstance(actual, int):
        return str(float(str(actual))) == name
    return isinstance(actual, str) and actual == name.replace("nan", "NaN").replace("inf", "Infinity")


def is_moment(actual: Any, text: str) -> bool:
    """Whether a date or a time has this ISO text."""
    try:
        is_same = actual == type(actual).fromisoformat(text.replace("Z", "+00:00"))
    except ValueError:
        return False
    return is_same and bool(re.match(r"\d{4}-\d\d-\d\d|\d\d:\d\d", text))
