"""Columns of numbers, dates and times."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from decimal import Decimal, InvalidOperation
from typing import Any

from casewise._columns import Column, Description, Setting, Unbuildable, typed
from casewise._tokens import number_token

__tracebackhide__ = True

LIMITS = ("min", "max", "exclusiveMin", "exclusiveMax")
MOMENTS: dict[str, Any] = {"date": date, "time": time, "datetime": datetime}

_TAKES: dict[str, tuple[tuple[type, ...], str]] = {
    "integer": ((int,), "an int"),
    "number": ((int, float, Decimal), "a float"),
    "decimal": ((int, float, Decimal, str), "a Decimal"),
    "date": ((date, str), "a date"),
    "time": ((time, str), "a time"),
    "datetime": ((datetime, str), "a datetime"),
}


@dataclass(frozen=True)
class Range(Column):
    kind: str
    form: Mapping[str, Any]
    limits: tuple[Any, ...] = ()
    zone: tzinfo | None = None

    def _form(self, setting: Setting) -> Description:
        return typed(self.kind, self.form)

    def _build(self, token: Any) -> Any:
        if self.kind == "integer":
            return int(token) if token == int(token) else float(token)
        if self.kind == "number":
            return self._float(token)
        if self.kind == "decimal":
            return _with_places(Decimal(token), self.form.get("step"))
        moment = read_moment(self.kind, token)
        is_aware = self.kind == "datetime" and moment.tzinfo
        return moment.astimezone(self.zone) if self.zone and is_aware else moment

    def _float(self, token: Any) -> float:
        """1e20 + 1 is beyond a maximum of 1e20, so it must not be rounded onto it."""
        number = float(token)
        for limit in () if isinstance(token, str) else self.limits:
            if number == float(limit) and token != limit:
                return math.nextafter(number, math.inf if token > limit else -math.inf)
        return number

    def _token(self, value: Any) -> Any:
        return _token(self.kind, value)


def make_range(
    kind: str,
    form: Mapping[str, Any],
    ranges: Iterable[tuple[Any, Any]] | None = None,
) -> Range:
    """`form` has a spec's keys, with Python's values."""
    given = {key: value for key, value in form.items() if value is not None}
    spans = [{key: given.pop(key) for key in LIMITS if key in given}]
    if ranges is not None:
        if spans[0]:
            raise TypeError("give either min and max, or ranges")
        spans = _spans(ranges)
    zones = [getattr(limit, "tzinfo", None) for s in spans for limit in s.values()]
    spans = [_limits(kind, span) for span in spans]
    limits = tuple(limit for span in spans for limit in span.values())

    described: dict[str, Any] = spans[0] if ranges is None else {"ranges": spans}
    for key in ("step", "multipleOf"):
        if key in given:
            described[key] = _step(kind, given[key])
    if kind == "decimal" and not given:
        described["step"] = finest_place(limits)
    return Range(kind, described, limits, next(filter(None, zones), None))


def finest_place(numbers: Iterable[Any]) -> Decimal | None:
    """0.01 for 5 and 1.50. The engine would not see the trailing zero."""
    exponents = [Decimal(str(number)).as_tuple().exponent for number in numbers]
    finest = min((each for each in exponents if isinstance(each, int)), default=0)
    return Decimal((0, (1,), finest)) if finest < 0 else None


def _spans(ranges: Iterable[tuple[Any, Any]]) -> list[dict[str, Any]]:
    try:
        spans = [{"min": low, "max": high} for low, high in ranges]
    except (TypeError, ValueError):
        spans = []
    if not spans:
        raise TypeError(f"ranges is a list like [(9, 12), (14, 18)], not {ranges!r}")
    return spans


def _limits(kind: str, span: dict[str, Any]) -> dict[str, Any]:
    tokens = {k: _token(kind, limit) for k, limit in span.items() if limit is not None}
    for key, token in list(tokens.items()):
        if token == ("-Infinity" if key.lower().endswith("min") else "Infinity"):
            del tokens[key]
        elif isinstance(token, str) and kind not in MOMENTS:
            raise ValueError(f"{span[key]!r} cannot be a limit")
    return tokens


def _token(kind: str, value: Any) -> Any:
    types, wanted = _TAKES[kind]
    is_too_fine = kind == "date" and isinstance(value, datetime)
    if not isinstance(value, types) or isinstance(value, bool) or is_too_fine:
        raise TypeError(f"{value!r} is not {wanted}")
    if isinstance(value, (date, time)):
        return value.isoformat()
    if kind in MOMENTS:
        return value
    number: Any = value
    try:
        return number_token(Decimal(number) if isinstance(number, str) else number)
    except InvalidOperation:
        raise ValueError(f"{value!r} is not a number") from None


def _step(kind: str, step: Any) -> Any:
    if kind not in MOMENTS:
        return _token(kind, step)
    if not isinstance(step, timedelta):
        return step if isinstance(step, str) else _token("number", step)
    unit = timedelta(days=1) if kind == "date" else timedelta(seconds=1)
    return number_token(step / unit)


def _with_places(number: Decimal, step: Any) -> Decimal:
    """5 is 5.00 among cents. The user's decimal context has no say."""
    sign, digits, exponent = number.as_tuple()
    wanted = step.as_tuple().exponent if isinstance(step, Decimal) else 0
    if isinstance(exponent, int) and isinstance(wanted, int) and wanted < exponent:
        return Decimal((sign, digits + (0,) * (exponent - wanted), wanted))
    return number


def read_moment(kind: str, text: str) -> Any:
    # Before 3.11, Python reads no Z, and only three or six decimal places.
    plain = re.sub(r"\.(\d+)", lambda found: f".{found[1]:0<6.6}", text)
    try:
        return MOMENTS[kind].fromisoformat(plain.replace("Z", "+00:00"))
    except ValueError as error:
        raise Unbuildable(f"Python has no {kind} {text}") from error
