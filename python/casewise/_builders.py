"""The functions that make columns."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from casewise._columns import Column, Lists, Plain, Records
from casewise._listed import Labelled, Listed
from casewise._ranges import make_range
from casewise._types import as_column, as_columns, of_model, or_none

__tracebackhide__ = True


def integers(
    min: int | None = None,
    max: int | None = None,
    *,
    step: int | None = None,
    ranges: Iterable[tuple[int | None, int | None]] | None = None,
) -> Column:
    """Each limit, a step to each side of it, and the middle.

    `integers(18, 120)` gives 18, 19, 69, 119 and 120, and the invalid 17 and 121. Either
    limit may be left out. `ranges=[(9, 12), (14, 18)]` takes the place of both.
    """
    return make_range("integer", {"min": min, "max": max, "step": step}, ranges)


def floats(
    min: float | None = None,
    max: float | None = None,
    *,
    step: float | None = None,
    ranges: Iterable[tuple[float | None, float | None]] | None = None,
) -> Column:
    """As `integers`. The default step is the finest decimal place of the limits, or 0.1."""
    return make_range("number", {"min": min, "max": max, "step": step}, ranges)


def decimals(
    min: Decimal | int | str | None = None,
    max: Decimal | int | str | None = None,
    *,
    step: Decimal | int | str | None = None,
    ranges: Iterable[tuple[Decimal | int | str | None, Decimal | int | str | None]]
    | None = None,
) -> Column:
    """As `integers`. The step is the finest place written: 0.01 for `decimals("0.00", 50)`."""
    return make_range("decimal", {"min": min, "max": max, "step": step}, ranges)


def dates(
    min: date | str | None = None,
    max: date | str | None = None,
    *,
    step: timedelta | int | None = None,
    ranges: Iterable[tuple[date | str | None, date | str | None]] | None = None,
) -> Column:
    """As `integers`, by days. A limit is a `date` or its ISO form."""
    return make_range("date", {"min": min, "max": max, "step": step}, ranges)


def times(
    min: time | str | None = None,
    max: time | str | None = None,
    *,
    step: timedelta | float | str | None = None,
    ranges: Iterable[tuple[time | str | None, time | str | None]] | None = None,
) -> Column:
    """As `integers`, by seconds. A limit is a `time` or its ISO form."""
    return make_range("time", {"min": min, "max": max, "step": step}, ranges)


def datetimes(
    min: datetime | str | None = None,
    max: datetime | str | None = None,
    *,
    step: timedelta | float | str | None = None,
    ranges: Iterable[tuple[datetime | str | None, datetime | str | None]] | None = None,
) -> Column:
    """As `integers`, by seconds. The values have the time zone of the limits."""
    return make_range("datetime", {"min": min, "max": max, "step": step}, ranges)


def text(
    min_length: int | None = None,
    max_length: int | None = None,
    *,
    pattern: str | re.Pattern[str] | None = None,
    format: str | None = None,
) -> Column:
    """Strings with lengths around each limit, matches and near misses.

    `pattern` has ECMAScript's syntax, and matches anywhere unless it is anchored. `format`
    is "email", "uri", "uuid", "date", "time", "date-time", "ipv4", "ipv6" or "hostname".
    """
    _check_sizes(min_length=min_length, max_length=max_length)
    if isinstance(pattern, re.Pattern):
        if pattern.flags & ~(re.UNICODE | re.ASCII):
            raise ValueError("a pattern cannot have flags: write [aA] to ignore case")
        pattern = pattern.pattern
    for name, given in (("pattern", pattern), ("format", format)):
        if not isinstance(given, (str, type(None))):
            raise TypeError(f"{name} is a string, not {given!r}")
    lengths = {"minLength": min_length, "maxLength": max_length}
    return Plain("string", {**lengths, "pattern": pattern, "format": format})


def values(valid: Iterable[object], invalid: Iterable[object] = ()) -> Column:
    """Any objects. Each test gets its own deep copy. A plain list is `values(list)`."""
    return Listed(valid, invalid)


def labelled(label: str, value: object, *, copy: bool = True) -> Any:
    """Names a listed value, in ids and expressions: `[labelled("double", lambda x: 2 * x)]`.

    With `copy=False`, tests share the very object.
    """
    if not isinstance(label, str) or not label:
        raise TypeError(f"the label comes first, and is a string, not {label!r}")
    return Labelled(label, value, copy)


def lists(
    item: object,
    min_size: int | None = None,
    max_size: int | None = None,
    *,
    unique: bool = False,
) -> Column:
    """Lists of a column's values, with sizes around each limit, and each item after each other."""
    _check_sizes(min_size=min_size, max_size=max_size)
    return Lists(as_column(item), min_size, max_size, bool(unique))


def records(columns: Mapping[str, object] | None = None, /, **fields: object) -> Column:
    """Dicts, whose fields combine like columns. An expression names one as `address.zip`."""
    return Records(as_columns({**(columns or {}), **fields}))


def instances(model: Callable[..., object], /, **fields: object) -> Column:
    """Instances of a class, with columns for some fields: `instances(Line, qty=integers(1, 9))`.

    The other fields follow their types. Only what the class accepts is given.
    """
    if not callable(model):
        raise TypeError(f"{model!r} is not a class")
    return of_model(model, as_columns(fields))


def optional(column: object) -> Column:
    """The column's values, and `None`."""
    return or_none(as_column(column))


def _check_sizes(**sizes: object) -> None:
    for name, size in sizes.items():
        if size is not None and type(size) is not int:
            raise TypeError(f"{name} is an int, not {size!r}")
        if isinstance(size, int) and size < 0:
            raise ValueError(f"{name} cannot be {size}")
    (low_name, low), (high_name, high) = sizes.items()
    if isinstance(low, int) and isinstance(high, int) and low > high:
        raise ValueError(f"{low_name} {low} is above {high_name} {high}")
