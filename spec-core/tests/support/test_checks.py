"""Python's support code, called as emitted tests call it."""

import binascii
import datetime
import decimal
import enum
import ipaddress
import json
import math
import re
import statistics
from collections import OrderedDict

import pytest
from python.calls import Mismatch, Outcome, Reported, by_exception, by_field
from python.findings import ReportedBriefly
from python.observations import as_data, is_same_data
from python.rejections import is_crash
from python.results import matches


class Refused(KeyError):
    pass


def refuse(error):
    raise error


def unpack(text):
    name, host = text.split("@")
    return name, host


def insist(holds):
    assert holds


@pytest.mark.parametrize(
    "subject",
    [
        lambda: math.log(0),
        lambda: math.exp(1000),
        lambda: 1 / decimal.Decimal(0),
        lambda: decimal.Decimal(-1).sqrt(),
        lambda: max([]),
        lambda: next(iter([])),
        lambda: range(0, 9, 0),
        lambda: [1].index(2),
        lambda: int(math.nan),
        lambda: statistics.mean([]),
        lambda: unpack("nobody"),
        lambda: refuse(NotImplementedError()),
        lambda: refuse(ExceptionGroup("tasks", [ZeroDivisionError()])),
    ],
)
def test_what_only_gives_way_is_a_crash(subject):
    assert is_crash(by_exception(subject).error)


@pytest.mark.parametrize(
    "subject",
    [
        lambda: refuse(ValueError("math domain error")),
        lambda: refuse(OverflowError("too many")),
        lambda: refuse(Refused()),
        lambda: insist(False),
        lambda: int("ten"),
        lambda: decimal.Decimal("ten"),
        lambda: datetime.date(2023, 2, 29),
        lambda: datetime.date.fromisoformat("soon"),
        lambda: ipaddress.ip_address("home"),
        lambda: binascii.unhexlify("x"),
    ],
)
def test_what_is_raised_on_purpose_or_by_a_parser_is_a_rejection(subject):
    outcome = by_exception(subject)
    assert not outcome.ok and not is_crash(outcome.error)


def test_a_generator_is_run():
    def count(up_to):
        if up_to < 0:
            raise ValueError("negative")
        yield from range(up_to)

    async def stream(up_to):
        for number in count(up_to):
            yield number

    for subject in count, stream:
        assert by_exception(lambda s=subject: s(2)) == Outcome(True, [0, 1])
        assert not by_exception(lambda s=subject: s(-1)).ok


def test_no_result_has_no_empty_error_field():
    with pytest.raises(Mismatch, match="no answer"):
        by_field("error", lambda: None)


def test_a_members_name_does_not_pass_for_anothers_value():
    side = enum.Enum("Side", {"left": "right", "right": "left", "middle": 0})
    assert matches(side.left, "right") and matches(side.middle, "middle")
    assert not matches(side.left, "left")


def test_an_object_needs_no_dict_to_have_fields():
    class Point:
        __slots__ = ("x", "y")

        def __init__(self):
            self.x, self.y = 1, 2

    assert matches(Point(), {"x": 1, "y": 2}) and not matches(Point(), {"x": 1})
    assert matches(datetime.date(2024, 1, 2), {"day": 2, ...: ...})
    assert not matches(datetime.date(2024, 1, 2), {})
    assert not matches(5, {"real": 5, ...: ...})


def test_extreme_results_are_compared_exactly():
    assert matches(math.nan, math.nan) and matches(-0.0, -0.0)
    assert matches(decimal.Decimal("-Infinity"), -math.inf)
    assert not matches(0.0, -0.0) and not matches(math.nan, pytest.approx(1, abs=1e300))
    assert matches(2.0**60, 2**60) and not matches(2.0**60, 2**60 + 1)
    assert matches("0.30", 0.3) and not matches(True, 1)


def test_a_failure_shows_the_inputs_as_they_were():
    row = ("one", "why", {"items": [1], "last": 9})
    with pytest.raises(AssertionError) as failure, Reported("Cart", *row) as case:
        case["inputs"]["items"].clear()
        raise KeyError("sum")
    assert str(failure.value).splitlines() == [
        "why [one] crashed with KeyError('sum')",
        "spec: Cart",
        "inputs: {'items': [1], 'last': 9}",
    ]


@pytest.mark.parametrize("reporter", [Reported, ReportedBriefly])
def test_a_failure_points_at_the_test_and_at_no_library(reporter):
    failures = (AssertionError, pytest.fail.Exception)
    with pytest.raises(failures) as failure, reporter("Cart", "one", "why", {}):
        raise Mismatch("must return 5")
    shown = failure.traceback.filter(failure)
    assert [str(entry.path) for entry in shown] == [__file__]
    assert str(failure.value).startswith("why [one] must return 5")


@pytest.mark.parametrize("reporter", [Reported, ReportedBriefly])
def test_a_skip_is_no_failure(reporter):
    with pytest.raises(pytest.skip.Exception), reporter("Cart", "one", "why", {}):
        pytest.skip("inconclusive")


@pytest.mark.parametrize(
    ("own", "other", "agrees"),
    [
        (0.1 + 0.2, 0.3, True),
        (0.1 + 0.2 - 0.3, 0, True),
        (1e-20, 2e-20, False),
        (1e15, 1e15 + 1, False),
        (10**30, 10**30 + 1, False),
        (10**400, float("inf"), False),
        (123456789.01, 123456789.02, False),
        (decimal.Decimal("1.10"), 1.1, True),
        (decimal.Decimal("1.0000000001"), decimal.Decimal(1), False),
        (float("nan"), decimal.Decimal("NaN"), True),
        (float("inf"), float("-inf"), False),
        (True, 1, False),
        ("1", 1, False),
        ([1, 2], (1, 2), True),
        ({"a": 1}, {"a": 1, "b": None}, False),
        ({1, 2}, frozenset({2, 1}), True),
        (iter([1]), [1], True),
        ("a\r\n", "a\n", False),
        ("<A at 0x7f00aabb0001>", "<A at 0x7f00aabb0002>", False),
        (OrderedDict(a=1, b=2), OrderedDict(b=2, a=1), False),
        (OrderedDict(a=1, b=2), {"b": 2, "a": 1}, True),
        (re.match("(a)+", "a" * 99), re.match("(a+)", "a" * 99), False),
        (json.JSONDecodeError("", "ab", 0), json.JSONDecodeError("", "cd", 0), False),
    ],
)
def test_a_reference_is_met_within_rounding_errors(own, other, agrees):
    assert is_same_data(as_data(own), as_data(other), {}) is agrees
