"""Thins stacked `parametrize`, and never builds its product.

pytest multiplies `metafunc._calls` in each call of `parametrize`, whether a mark, a fixture
or a hook makes it. Here each call starts from nothing, so that it leaves one column with
pytest's own ids, marks and scopes. The engine chooses rows, and their parts are joined.
"""

from __future__ import annotations

import copy
import itertools
import math
from collections.abc import Generator, Sequence
from typing import Any

import pytest

from casewise import _engine, _session
from casewise._session import MARK
from casewise._summary import mark_as_chosen
from casewise._words import fail

__tracebackhide__ = True

Call = Any
"""pytest's `CallSpec`: the parameters of one test, or here of one value."""

_CALL_PARTS = ("params", "indices", "_arg2scope", "_idlist", "marks", "funcargs")


class Stack:
    """The columns of one test, gathered while `pytest_generate_tests` runs."""

    def __init__(self, metafunc: pytest.Metafunc) -> None:
        self._metafunc = metafunc
        self._parametrize = metafunc.parametrize
        self.columns: list[list[Call]] = [metafunc._calls] if metafunc._calls else []
        self._sample = list(metafunc._calls)
        vars(metafunc)["parametrize"] = self._add_column

    def _add_column(self, *arguments: Any, **options: Any) -> None:
        self._check_sample()
        metafunc = self._metafunc
        metafunc._calls = []
        try:
            self._parametrize(*arguments, **options)
            column = metafunc._calls
            taken = {name for each in self.columns for name in _names(each[0])}
            for name in taken.intersection(_names(column[0])):
                nodeid = metafunc.definition.nodeid
                fail(f"{nodeid}: duplicate parametrization of {name!r}")
            self.columns.append(column)
        finally:
            # Some hooks look here to see which names have values.
            firsts = [column[0] for column in self.columns]
            self._sample = [_joined(firsts)] if firsts else []
            metafunc._calls = list(self._sample)

    def finish(self) -> None:
        del vars(self._metafunc)["parametrize"]
        self._check_sample()

    def _check_sample(self) -> None:
        calls = self._metafunc._calls
        if list(map(id, calls)) != list(map(id, self._sample)):
            fail(
                f"{self._metafunc.definition.nodeid} cannot be thinned, because a hook "
                'changes its calls: mark it pairwise(strength="all")',
            )


def _names(call: Call) -> list[str]:
    # pytest 7 has direct parameters in `funcargs`.
    return [*getattr(call, "funcargs", ()), *call.params]


def _joined(calls: Sequence[Call]) -> Call:
    joined = copy.copy(calls[0])
    for name in _CALL_PARTS:
        parts = [getattr(call, name) for call in calls if hasattr(call, name)]
        if parts and isinstance(parts[0], dict):
            whole: Any = {key: each for part in parts for key, each in part.items()}
            object.__setattr__(joined, name, whole)
        elif parts:
            object.__setattr__(joined, name, [each for part in parts for each in part])
    return joined


def _doubt(call: Call) -> int:
    """0 for a value that is sure to be tested, 1 if it may be skipped or fail, 2 if skipped."""
    doubt = 0
    for mark in call.marks:
        conditions = mark.args
        if "condition" in mark.kwargs:
            conditions = [mark.kwargs["condition"]]
        if mark.name == MARK and not mark.args[0].case["valid"]:
            # A rejected case never reaches the code that the other values lead to.
            doubt = max(doubt, 1)
        if mark.name == "skip":
            return 2
        if mark.name in ("skipif", "xfail") and (not conditions or any(conditions)):
            is_certain = not any(isinstance(each, str) for each in conditions)
            doubt = max(doubt, 2 if mark.name == "skipif" and is_certain else 1)
    return doubt


def _describe(column: list[Call]) -> tuple[_engine.Message, list[str]]:
    """The column for the engine, and its tokens, which are pytest's ids.

    A marked value is sent as invalid. So it meets each value of the other columns, and its
    rows cover no pair for them.
    """
    tokens = [call.id.encode(errors="backslashreplace").decode() for call in column]
    if len(set(tokens)) < len(tokens):
        tokens = [f"{token} ({at})" for at, token in enumerate(tokens)]
    doubts = list(map(_doubt, column))
    least = min(doubts)
    values = {
        "valid": [token for token, doubt in zip(tokens, doubts) if doubt == least],
        "invalid": [token for token, doubt in zip(tokens, doubts) if doubt > least],
    }
    return {"name": ",".join(_names(column[0])), "values": values}, tokens


def _choose(
    test: str, columns: list[list[Call]], strength: int
) -> set[tuple[int, ...]]:
    """Rows of indices."""
    described, tokens = zip(*map(_describe, columns))
    for at, column in enumerate(described):
        column["name"] = column["name"] or f"column {at + 1}"
    spec = {
        "name": test.rpartition("::")[2],
        "columns": described,
        "strength": strength,
        "negatives": "pairwise" if strength > 1 else "single",
    }
    request = {"spec": spec, "titled": True}
    if memory := _session.memory_of(f"{test} thinned"):
        request["remember"] = str(memory)
    places = [
        (column["name"], {token: at for at, token in enumerate(each)})
        for column, each in zip(described, tokens)
    ]
    return {
        tuple(index[case["inputs"][name]] for name, index in places)
        for case in _engine.ask(request)["cases"]
    }


class Thinning:
    """A plugin, registered with the first test to thin."""

    def __init__(self) -> None:
        # By the `id` of a call, which is kept alive here: its test.
        self._kept: dict[int, tuple[Call, str]] = {}
        self._left_out: dict[str, int] = {}

    def thin(self, metafunc: pytest.Metafunc, stack: Stack, strength: int) -> None:
        stack.finish()
        columns, test = stack.columns, metafunc.definition.nodeid
        if sum(len(column) > 1 for column in columns) <= strength:
            rows = itertools.product(*columns) if columns else ()
            metafunc._calls = [_joined(row) for row in rows]
            return
        metafunc._calls = []
        # In the order of the product, so that fixtures are set up as seldom as before.
        for row in sorted(_choose(test, columns, strength)):
            call = _joined([column[at] for column, at in zip(columns, row)])
            metafunc._calls.append(call)
            self._kept[id(call)] = call, test
        self._left_out[test] = math.prod(map(len, columns)) - len(metafunc._calls)

    def left_out(self, items: Sequence[pytest.Item]) -> list[int]:
        """For each test function that has lost tests and is still selected, how many."""
        tests = {kept[1] for item in items if (kept := self._of(item))}
        return [count for test in tests if (count := self._left_out[test])]

    def _of(self, item: pytest.Item) -> tuple[Call, str] | None:
        return self._kept.get(id(getattr(item, "callspec", None)))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, Any, None]:
        outcome = yield
        if self._of(item) and outcome.excinfo is None:
            mark_as_chosen(outcome.get_result())
