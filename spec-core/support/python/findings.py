"""Gathers the failures that have one cause, and lists them at the end of the run."""

import contextlib
from collections.abc import Iterator
from typing import Any

import pytest

from .calls import Mismatch, reported
from .client import HttpAnswer, as_curl, without_secrets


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
        # By kind and cause: the lines that show it, and how many tests it has failed.
        self.causes: dict[tuple[str, str], tuple[str, int]] = {}
        # Whether each valid case was accepted, by its operation and id.
        self.valid: dict[tuple[str, str], bool] = {}

    def add(self, kind: str, cause: str, answer: HttpAnswer) -> str:
        """Gives the lines that name the finding and show it."""
        own = without_secrets(f"{kind}: {cause}") + f"\n  {as_curl(answer)}"
        lines, count = self.causes.get((kind, cause), (f"{own}\n  {str(answer)[:200]}", 0))
        self.causes[kind, cause] = lines, count + 1
        return own

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.causes:
            terminalreporter.section("findings")
        for (_, _), (lines, count) in sorted(self.causes.items(), key=lambda it: self.KINDS.index(it[0][0])):
            terminalreporter.line(lines.replace("\n", f" ({count} tests)\n", 1) if count > 1 else lines)
        if self.valid:
            terminalreporter.line(
                f"{sum(self.valid.values())} of {len(self.valid)} valid requests were accepted"
            )


FINDINGS = Findings()


@pytest.fixture(scope="module", autouse=True)
def lists_findings(request: pytest.FixtureRequest) -> None:
    if not request.config.pluginmanager.is_registered(FINDINGS):
        request.config.pluginmanager.register(FINDINGS)


def finding(kind: str, cause: str, problem: str, answer: HttpAnswer) -> Mismatch:
    return Mismatch(f"{problem}\n{FINDINGS.add(kind, cause, answer)}")


@contextlib.contextmanager
def reported_briefly(*row: Any) -> Iterator[dict]:
    """Fails without a traceback, for which pytest would parse this whole file each time."""
    __tracebackhide__ = True
    try:
        with reported(*row) as case:
            yield case
    except AssertionError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
