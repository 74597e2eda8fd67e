"""Gathers the failures that have one cause, and lists them at the end of the run."""

import contextlib
from collections.abc import Iterator
from typing import Any

import pytest

from .calls import Mismatch, reported
from .client import HttpAnswer, as_curl


class Findings:
    """A plugin of pytest's, which the file itself registers."""

    KINDS = (
        "Crash",
        "Invalid request accepted",
        "Wrong response",
        "Valid request refused",
        "Nothing accepted",
    )

    def __init__(self) -> None:
        # By kind and cause: the answer to the smallest request, and the places that have shown it.
        self.causes: dict[tuple[str, str], tuple[HttpAnswer, list[str]]] = {}
        # Whether each valid case was accepted, by its operation and id.
        self.valid: dict[tuple[str, str], bool] = {}

    def add(self, kind: str, cause: str, place: str, answer: HttpAnswer) -> str:
        """Gives the lines that name the finding and show it."""
        smallest, places = self.causes.get((kind, cause), (answer, []))
        smallest = min(smallest, answer, key=lambda each: len(str(each.inputs)))
        self.causes[kind, cause] = smallest, [*dict.fromkeys([*places, place])]
        return f"{kind}: {cause}, in {place}\n  {as_curl(answer)}"

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.causes:
            terminalreporter.section("findings")
        for kind, cause in sorted(self.causes, key=lambda key: self.KINDS.index(key[0])):
            answer, places = self.causes[kind, cause]
            more = f" and {len(places) - 3} more" if len(places) > 3 else ""
            terminalreporter.line(f"{kind}: {cause}, in {', '.join(places[:3])}{more}")
            terminalreporter.line(f"  {as_curl(answer)}\n  {str(answer)[:160]}")
        if self.valid:
            terminalreporter.line(
                f"{sum(self.valid.values())} of {len(self.valid)} valid requests were accepted"
            )


FINDINGS = Findings()


@pytest.fixture(scope="module", autouse=True)
def lists_findings(request: pytest.FixtureRequest) -> None:
    if not request.config.pluginmanager.is_registered(FINDINGS):
        request.config.pluginmanager.register(FINDINGS)


def finding(kind: str, cause: str, place: str, problem: str, answer: HttpAnswer) -> Mismatch:
    return Mismatch(f"{problem}\n{FINDINGS.add(kind, cause, place, answer)}")


@contextlib.contextmanager
def reported_briefly(*row: Any) -> Iterator[dict]:
    """Fails without a traceback, for which pytest would parse this whole file each time."""
    __tracebackhide__ = True
    try:
        with reported(*row) as case:
            yield case
    except AssertionError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
