"""Each builder's values, and their types."""

import math
import re
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum, IntEnum
from typing import Literal, Optional
from zoneinfo import ZoneInfo

import casewise as cw
import pytest
from chosen import chosen, chosen_with_invalid, values_of


class Role(Enum):
    ADMIN = "admin"
    USER = "user"


@pytest.mark.parametrize(
    ("column", "valid", "invalid"),
    [
        (cw.integers(18, 120), [18, 19, 69, 119, 120], [17, 121]),
        (cw.integers(5, 5), [5], [4, 6]),
        (cw.integers(0, 40, step=10), [0, 10, 20, 30, 40], [-10, 50]),
        (cw.integers(ranges=[(1, 2), (4, 5)]), [1, 2, 4, 5], [0, 3, 6]),
        (cw.integers(2**64, 2**64 + 1), [2**64, 2**64 + 1], [2**64 - 1, 2**64 + 2]),
        (cw.floats(0.1, 0.3), [0.1, 0.2, 0.3], [0.0, 0.4]),
        (cw.floats(1.0, 3.0), [1.0, 1.1, 1.5, 2.0, 2.5, 2.9, 3.0], [0.9, 3.1]),
        (
            cw.decimals("0.98", Decimal("1.00")),
            [Decimal("0.98"), Decimal("0.99"), Decimal("1.00")],
            [Decimal("0.97"), Decimal("1.01")],
        ),
        (
            cw.dates(date(2024, 2, 28), "2024-02-29"),
            [date(2024, 2, 28), date(2024, 2, 29)],
            [date(2024, 2, 27), date(2024, 3, 1)],
        ),
        (
            cw.times(time(9), time(9, 15), step=timedelta(minutes=15)),
            [time(9), time(9, 15)],
            [time(8, 45), time(9, 30)],
        ),
        (cw.values([1, 2], invalid=[-1]), [1, 2], [-1]),
        (bool, [False, True], []),
        (Literal["a", "b"], ["a", "b"], []),
        (range(3), [0, 1, 2], []),
    ],
)
def test_a_column_gives_its_boundaries_in_its_own_type(column, valid, invalid):
    got_valid, got_invalid = values_of(column)
    assert repr(sorted(got_valid)) == repr(valid)
    assert repr(sorted(got_invalid)) == repr(invalid)


@pytest.mark.parametrize(
    ("column", "kind"),
    [
        (cw.integers(), int),
        (cw.integers(max=3), int),
        (cw.floats(), float),
        (cw.floats(0, math.inf), float),
        (cw.decimals(), Decimal),
        (cw.decimals(0), Decimal),
        (cw.dates(), date),
        (cw.times(), time),
        (cw.datetimes(), datetime),
        (cw.text(), str),
        (cw.lists(bool), list),
    ],
)
def test_limits_may_be_left_out(column, kind):
    valid, invalid = values_of(column)
    assert len(valid) > 1 and {type(value) for value in valid + invalid} == {kind}


def test_an_invalid_float_is_not_rounded_onto_its_limit():
    valid, invalid = values_of(cw.floats(0, 1e20))
    assert max(valid) == 1e20 < max(invalid)


def test_a_date_that_python_lacks_is_left_out():
    valid, invalid = values_of(cw.dates(date.min, date.max))
    assert {date.min, date.max} <= set(valid) and invalid == []


@pytest.mark.parametrize("zone", [None, timezone.utc, ZoneInfo("Europe/Paris")])
def test_datetimes_keep_the_zone_of_their_limits(zone):
    low, high = datetime(2024, 1, 1, tzinfo=zone), datetime(2024, 7, 1, tzinfo=zone)
    valid, invalid = values_of(cw.datetimes(low, high))
    assert (min(valid), max(valid)) == (low, high)
    assert sorted(invalid) == [low - timedelta(seconds=1), high + timedelta(seconds=1)]
    assert {value.tzinfo for value in valid} == {zone}


def test_text_meets_its_pattern_and_lengths():
    pattern = re.compile("^[a-z]+$")
    valid, invalid = values_of(cw.text(min_length=2, max_length=5, pattern=pattern))
    assert {2, 5} <= set(map(len, valid)) and all(map(pattern.fullmatch, valid))
    assert {1, 6} <= set(map(len, invalid))
    assert all("@" in address for address in values_of(cw.text(format="email"))[0])


def test_lists_records_and_optional_nest():
    line = cw.records(role=Role, day=cw.optional(cw.dates("2024-01-01", "2024-01-02")))
    valid, invalid = values_of(cw.lists(line, min_size=1, max_size=3))
    items = [item for each in valid for item in each]
    assert {item["role"] for item in items} == set(Role)
    assert {item["day"] for item in items} == {None, date(2024, 1, 1), date(2024, 1, 2)}
    assert {0, 4} <= set(map(len, invalid))


def test_a_unique_list_has_a_duplicate_only_when_invalid():
    valid, invalid = values_of(cw.lists([1, 2, 3], unique=True))
    assert all(len(set(each)) == len(each) for each in valid)
    assert any(len(set(each)) < len(each) for each in invalid)


@pytest.mark.parametrize("column", [cw.optional(Role), Optional[Role]])
def test_optional_adds_none(column):
    assert set(values_of(column)[0]) == {None, *Role}


@pytest.mark.parametrize("admin", ["'ADMIN'", "'admin'"])
def test_an_expression_names_a_member_by_name_or_value(admin):
    rule = f"role != {admin} or age >= 21"
    cases = chosen_with_invalid(age=cw.integers(18, 120), role=Role, rules=rule)
    labels = {
        (c.inputs["age"], c.valid) for c in cases if c.inputs["role"] is Role.ADMIN
    }
    assert {(20, False), (21, True)} <= labels


def test_an_expression_names_an_int_enum_by_its_number():
    level = IntEnum("Level", "LOW HIGH")
    assert [case.inputs["x"] for case in chosen(x=level, where="x != 1")] == [
        level.HIGH
    ]


def test_include_boundaries_strength_and_seed():
    columns = {"a": cw.integers(0, 100), "role": Role, "c": bool, "d": [1, 2, 3]}
    cases = chosen(
        columns, include=[{"a": 42, "role": Role.USER}], boundaries="a >= 65"
    )
    assert (42, Role.USER) in {(c.inputs["a"], c.inputs["role"]) for c in cases}
    assert {64, 65, 66} <= {case.inputs["a"] for case in cases}
    sizes = [len(chosen(columns, strength=n)) for n in (1, 2, 3, "all")]
    assert sizes == [5, 15, 30, 60]
    assert (
        len({tuple(case.id for case in chosen(columns, seed=n)) for n in range(4)}) > 1
    )


def test_a_dict_has_columns_named_like_options():
    cases = chosen(
        {"where": ["here", "there"], "first-name": ["A"]}, where="where == 'here'"
    )
    assert [case.inputs for case in cases] == [{"where": "here", "first-name": "A"}]


def test_expressions_read_the_items_of_lists_and_the_parts_of_dates():
    member = cw.records(role=Role, age=cw.integers(0, 99))
    cases = chosen(
        team=cw.lists(member, min_size=1, max_size=5),
        start=cw.dates(date(2024, 1, 1), date(2025, 12, 31)),
        where=["weekday(start) < 6", "any(team, role == 'admin')"],
        boundaries="sum(team, age) >= 120",
    )
    teams = [case.inputs["team"] for case in cases]
    assert all(case.inputs["start"].isoweekday() < 6 for case in cases)
    assert all(any(one["role"] is Role.ADMIN for one in team) for team in teams)
    assert {119, 120, 121} <= {sum(one["age"] for one in team) for team in teams}
