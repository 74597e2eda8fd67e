"""Compares a result with the one that a case expects."""

import datetime
import enum
import numbers
import uuid
from fractions import Fraction
from typing import Any

from .calls import Case, Mismatch, Outcome, fields_of


class Near:
    """A number that may be off by the margin."""

    def __init__(self, number: Any, margin: float = 0) -> None:
        self.number, self.margin = number, margin

    def __call__(self, actual: Any) -> bool:
        is_number = isinstance(actual, numbers.Number)
        return is_number and is_within(actual, self.number, self.margin)

    def __repr__(self) -> str:
        return f"{self.number} ± {self.margin}" if self.margin else str(self.number)


class Amount(Near):
    """A number that may also come as a string, as decimals often do."""

    def __call__(self, actual: Any) -> bool:
        is_amount = isinstance(actual, (numbers.Number, str))
        return is_amount and is_within(actual, self.number, self.margin)


class Special:
    """NaN, an infinity or -0.0, as a float, a Decimal or that very text."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, actual: Any) -> bool:
        if isinstance(actual, numbers.Number) and not isinstance(actual, int):
            return str(float(str(actual))) == str(float(self.name))
        return isinstance(actual, str) and actual == self.name

    def __repr__(self) -> str:
        return self.name


class Moment:
    """A date or a time, or its ISO text."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __call__(self, actual: Any) -> bool:
        if not isinstance(actual, (datetime.date, datetime.time)):
            return isinstance(actual, str) and actual == self.text
        try:
            text = self.text.replace("Z", "+00:00")
            return actual == type(actual).fromisoformat(text)
        except ValueError:
            return False

    def __repr__(self) -> str:
        return repr(self.text)


class Containing:
    """An object with these fields, and maybe more."""

    def __init__(self, expected: dict[str, Any]) -> None:
        self.expected = expected

    def __call__(self, actual: Any) -> bool:
        return has_fields(actual, self.expected)

    def __repr__(self) -> str:
        return f"Containing({self.expected!r})"


def assert_result(outcome: Outcome, case: Case) -> None:
    if "returns" not in case or matches(outcome.value, case["returns"]):
        return
    if outcome.whole is None or not matches(outcome.whole, case["returns"]):
        raise Mismatch(
            f"must return {case['returns']!r}, but returned {outcome.value!r}"
        )


def matches(actual: Any, expected: Any) -> bool:
    if isinstance(actual, enum.Enum):
        # A name counts only where it is not another member's value.
        is_a_value = any(matches(member.value, expected) for member in type(actual))
        is_named = actual.name == expected and not is_a_value
        return is_named or matches(actual.value, expected)
    if callable(expected):
        return bool(expected(actual))
    if expected is None or isinstance(expected, bool):
        return actual is expected
    if isinstance(expected, str):
        return isinstance(actual, (str, uuid.UUID)) and str(actual) == expected
    if isinstance(expected, list):
        is_as_long = isinstance(actual, (list, tuple)) and len(actual) == len(expected)
        return is_as_long and all(map(matches, actual, expected))
    if isinstance(expected, dict):
        found = fields_of(actual)
        has_no_more = found is not None and found.keys() <= expected.keys()
        return has_no_more and has_fields(actual, expected)
    return isinstance(actual, numbers.Number) and is_within(actual, expected, 0)


def has_fields(actual: Any, expected: dict[str, Any]) -> bool:
    found = fields_of(actual) or {}
    is_plain = actual is None or type(actual) in (bool, int, float, str, list, tuple)
    return not is_plain and all(
        matches(found[key] if key in found else getattr(actual, key, ...), value)
        for key, value in expected.items()
    )


def is_within(actual: Any, number: Any, margin: float) -> bool:
    """A float counts as the digits that it prints, and as the number that it is."""
    try:
        readings = [Fraction(str(actual))]
    except (ValueError, ZeroDivisionError):
        return False
    if isinstance(actual, float):
        readings.append(Fraction(actual))
    wanted, allowed = Fraction(str(number)), Fraction(str(margin))
    return any(abs(reading - wanted) <= allowed for reading in readings)
