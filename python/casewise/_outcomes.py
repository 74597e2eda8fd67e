"""Checks a result against a case's `returns`, with the comparing code of emitted tests."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

__tracebackhide__ = True


class _Number:
    """What the comparing code reads of a `pytest.approx`, with exact digits."""

    def __init__(self, number: Any, margin: Any) -> None:
        self.expected, self.abs = number, margin

    def __repr__(self) -> str:
        return f"{self.expected} ± {self.abs:g}" if self.abs else str(self.expected)


def assert_outcome(result: object, case: Mapping[str, Any]) -> None:
    from casewise._support.results import matches

    expected = _expected(
        case["returns"], case.get("tolerance", 0), case.get("partial", False)
    )
    is_text_allowed = case["has_decimals"] or not _has_text_for_number(result, expected)
    if not (is_text_allowed and matches(result, expected)):
        shown = repr(expected).replace("Ellipsis: Ellipsis", "...")
        raise AssertionError(f"must return {shown}, but returned {result!r}")


def _expected(value: Any, margin: Any, is_partial: bool) -> Any:
    """`margin` has the shape of `value`, or is 0."""
    if isinstance(value, list):
        margins = margin or [0] * len(value)
        return [_expected(item, each, is_partial) for item, each in zip(value, margins)]
    if isinstance(value, dict):
        fields = {
            k: _expected(v, margin and margin[k], is_partial) for k, v in value.items()
        }
        return {**fields, ...: ...} if is_partial else fields
    if value in ("NaN", "Infinity", "-Infinity"):
        return float(value)
    if value is None or isinstance(value, (bool, str)):
        return value
    if value == 0 and Decimal(value).is_signed() and not margin:
        return -0.0
    return _Number(value, margin)


def _has_text_for_number(actual: Any, expected: Any) -> bool:
    """An emitted test has the line that takes "4.90" for 4.9 only if its spec has decimals."""
    from casewise._support.calls import fields_of

    if isinstance(expected, list) and isinstance(actual, (list, tuple)):
        return any(map(_has_text_for_number, actual, expected))
    if isinstance(expected, dict):
        found = fields_of(actual) or {}
        return any(
            _has_text_for_number(found.get(key, getattr(actual, key, None)), each)
            for key, each in expected.items()
            if key is not ...
        )
    return isinstance(expected, _Number) and isinstance(actual, str)
