"""An id depends on values, and any object can be one."""

import collections
import enum
import functools
import json
import re
import threading
import uuid
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import casewise as cw
import pytest
from chosen import chosen, values_of


@dataclass
class Get:
    key: str


@dataclass
class Drop:
    key: str


class Point:
    def __init__(self, x):
        self.x = x

    def __eq__(self, other):
        return self.x == other.x


Access = enum.Flag("Access", "READ WRITE")
Pair = collections.namedtuple("Pair", "a b")

VALUES = [
    *(None, 1, 1.0, "1", True, Decimal("1.0"), 0, -0.0, 1e300, 5e-324, 10**60),
    *(float("inf"), "Infinity", "", "\ud800", "a\nb\u2028'\"", "名前", b"\x00", 1j),
    *([1, 2], (1, 2), {1, 2}, frozenset("ab"), {"a": [1]}, {1: "a"}, Pair(1, 2)),
    *(date(2024, 1, 1), "2024-01-01", timedelta(1), uuid.UUID(int=7), Path("a/b")),
    *(Get("a"), Drop("a"), Point(1), Point({"b", "c"}), re.compile("a"), range(3)),
    *(
        Access.READ,
        Access.READ | Access.WRITE,
        "READ",
        int,
        "int",
        len,
        json,
        list[int],
    ),
]


def ids_by_value(listed):
    return {case.id: case.inputs["x"] for case in chosen(x=listed)}


def test_any_value_arrives_unchanged_under_its_own_id():
    arrived = list(ids_by_value(VALUES).values())
    assert len(arrived) == len(VALUES)
    for value in VALUES:
        assert any(type(each) is type(value) and each == value for each in arrived)


def test_an_id_does_not_depend_on_the_place_in_the_list():
    assert ids_by_value(VALUES) == ids_by_value(VALUES[::-1])
    assert ids_by_value([Get("a")]).keys() < ids_by_value([Drop("a"), Get("a")]).keys()


def test_an_id_does_not_depend_on_the_process(run, monkeypatch):
    source = """
        import casewise as cw
        class Tags:
            def __init__(self, names): self.names = set(names)
        @cw.cases(a={"x", "y", "z"}, b=[Tags("abcd"), Tags("xyz")], c=[set("pqr"), print])
        def test_it(a, b, c): pass
    """
    listings = []
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        listings.append(run(source, "--collect-only", "-q").outlines[:-1])
    assert listings[0] == listings[1] and len(listings[0]) > 6


@pytest.mark.parametrize("value", [object(), lambda: 1, [object()], Point(object())])
def test_a_value_without_a_name_needs_a_label(value):
    with pytest.raises(TypeError, match=r"x: .* no name .* labelled\("):
        chosen(x=[value])


def test_a_label_names_a_value_in_ids_and_expressions():
    listed = [cw.labelled("double", lambda n: 2 * n), cw.labelled("same", lambda n: n)]
    [case] = chosen(f=listed, where="f == 'double'")
    assert case.id.startswith("f_double_") and case.inputs["f"](4) == 8


def test_a_partial_goes_by_its_function_and_arguments():
    listed = [functools.partial(int, base=2), functools.partial(int, base=8)]
    assert sorted(read("10") for read in values_of(listed)[0]) == [2, 8]


def test_a_sentinel_keeps_its_identity():
    missing = object()
    [[inner]], _ = values_of([cw.labelled("missing", [missing])])
    assert inner is missing


def test_what_cannot_be_copied_is_shared_only_on_request():
    lock = threading.Lock()
    with pytest.raises(TypeError, match="cannot be copied.*copy=False"):
        chosen(x=[cw.labelled("lock", lock)])
    assert values_of([cw.labelled("lock", lock, copy=False)])[0] == [lock]
