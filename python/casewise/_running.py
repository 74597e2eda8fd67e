"""The hooks that run a case: new inputs, the check of `rejects`, and the report of a failure."""

from __future__ import annotations

import re
import traceback
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, Union

import pytest

from casewise._case import Case
from casewise._engine import Message
from casewise._session import MARK
from casewise._suite import Suite
from casewise._summary import mark_as_chosen
from casewise._unawaited import Unawaited
from casewise._words import fail

__tracebackhide__ = True

Rejects = Union[type[BaseException], tuple[type[BaseException], ...]]

_MOST_SHOWN_CHARACTERS = 5000
_NEVER_REJECTIONS = (
    KeyboardInterrupt,
    pytest.fail.Exception,
    pytest.skip.Exception,
    pytest.exit.Exception,
)
# A subject that is written in C has no frame either, so the interpreter's words must tell.
_MISUSED_RESULT = re.compile(
    r"'NoneType' object (is not subscriptable|has no attribute)"
    r"|cannot unpack non-iterable|(not enough|too many) values to unpack"
)


@dataclass(frozen=True, repr=False, eq=False)
class Planned:
    """A case of one test. Its mark carries it from the decorator to the hooks."""

    suite: Suite
    case: Message
    names: Sequence[str]
    rejects: Rejects | None

    def arguments(self) -> dict[str, Any]:
        """New objects in each call. An absent column is None."""
        inputs, case = self.suite.inputs(self.case), self.case
        outcome = {**case, "has_decimals": self.suite.has_decimals}
        offered = {
            "valid": case["valid"],
            "case": Case(case["id"], case["reason"], case["valid"], inputs, outcome),
            **dict.fromkeys(self.suite.columns),
            **inputs,
        }
        return {name: offered[name] for name in self.names}

    def describe(self) -> str:
        """The inputs are built again, since the test may have changed them."""
        lines = [
            f"{name} = {_shown(value)}"
            for name, value in self.suite.inputs(self.case).items()
        ]
        label = "valid" if self.case["valid"] else "invalid"
        return "\n".join([*lines, f"{label}: {self.case['reason']}"])

    def __repr__(self) -> str:
        return f"<case {self.case['id']}>"


def _shown(value: object) -> str:
    try:
        text = repr(value)
    except Exception as error:  # noqa: BLE001 - the failure must still be reported
        return f"<its repr raised {error!r}>"
    excess = len(text) - _MOST_SHOWN_CHARACTERS
    return text if excess <= 0 else f"{text[:-excess]}… ({excess} more characters)"


def _planned(item: pytest.Item) -> Planned | None:
    callspec = getattr(item, "callspec", None)
    for mark in callspec.marks if callspec else ():
        if mark.name == MARK and mark.args and isinstance(mark.args[0], Planned):
            return mark.args[0]
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    """A case runs again for each fixture parameter, and in each subclass of its class."""
    if isinstance(item, pytest.Function) and (planned := _planned(item)):
        item.callspec.params.update(planned.arguments())


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> Generator[None, object, object]:
    planned = _planned(pyfuncitem)
    if planned is None:
        return (yield)
    rejects = None if planned.case["valid"] else planned.rejects
    try:
        with Unawaited(pyfuncitem):
            result = yield
    except BaseException as error:
        if rejects is None or not _is_rejection(error, rejects, pyfuncitem):
            raise
        wanted = planned.case.get("error", "")
        if wanted not in str(error):
            message = f"must be rejected with {wanted!r}, but got {error!r}"
            raise AssertionError(message) from error
        return True
    if rejects is not None:
        kinds = rejects if isinstance(rejects, tuple) else (rejects,)
        names = " or ".join(kind.__name__ for kind in kinds)
        fail(f"did not raise {names}: {planned.case['reason']}")
    return result


def _is_rejection(
    error: BaseException, rejects: Rejects, item: pytest.Function
) -> bool:
    """Only the subject can reject: not the test's own assertion or slip, nor a fixture."""
    if not isinstance(error, rejects) or isinstance(error, _NEVER_REJECTIONS):
        return False
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    modules = [frame.f_globals.get("__name__", "") for frame in frames]
    if "_pytest.fixtures" in modules or "casewise._case" in modules:
        return False
    is_own = frames[-1].f_code.co_name == item.function.__name__
    if not isinstance(error, AssertionError):
        return not (is_own and _is_slip(error))
    kinds = rejects if isinstance(rejects, tuple) else (rejects,)
    is_named = any(
        issubclass(k, AssertionError) and isinstance(error, k) for k in kinds
    )
    return is_named and not is_own


def _is_slip(error: BaseException) -> bool:
    """As when the subject returns None for an invalid case, and the test indexes it."""
    return isinstance(error, NameError) or bool(_MISUSED_RESULT.match(str(error)))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if planned := _planned(item):
        mark_as_chosen(report)
        if report.failed:
            _add_section(report, f"case {planned.case['id']}", planned)
    return report


def _add_section(report: pytest.TestReport, title: str, planned: Planned) -> None:
    """In the error's own text it reaches JUnit and `--mcp`, and `--show-capture` keeps it."""
    try:
        text = planned.describe()
    except Exception as error:  # noqa: BLE001 - the failure must still be reported
        text = f"The inputs could not be built: {error!r}"
    if add := getattr(report.longrepr, "addsection", None):
        add(title, text)
    else:
        report.longrepr = f"{report.longrepr}\n{title}\n{text}"
