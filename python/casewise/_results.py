"""Folds pytest's reports on a test into one result, and spells it for the recorder."""

from __future__ import annotations

import re
from json.encoder import encode_basestring_ascii

import pytest

_MOST_ERROR_CHARACTERS = 100_000
# `casewise explain` knows a flaky test by this last line of its error.
_ALSO_PASSED = "It also passed in this run."
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Result:
    """One attempt at a test. It fails if its set-up, call, tear-down or a subtest does."""

    __slots__ = ("duration", "errors", "has_passed_too", "outcome")

    def __init__(self) -> None:
        self.outcome: str | None = None
        self.duration = 0.0
        self.errors: list[str] = []
        self.has_passed_too = False

    def add(self, report: pytest.TestReport) -> None:
        outcome: str = report.outcome
        if outcome == "failed":
            self.fail(_describe(report))
        if _is_subtest(report):
            # Its time is a part of the call's, and its success settles nothing.
            return
        self.duration += report.duration
        if outcome == "rerun":
            self.outcome = None
            self.errors.clear()
        elif not self.errors and (
            outcome == "skipped" or (outcome == "passed" and report.when == "call")
        ):
            self.outcome = outcome

    def fail(self, error: str) -> None:
        self.outcome = "failed"
        self.errors.append(error)

    def to_line(self, nodeid: str) -> str:
        """Spelt by hand, since `json.dumps` would cost more than all the rest of recording."""
        # Some plugins take durations from a clock that tests can set.
        duration = self.duration if 0 <= self.duration < 1e12 else 0
        error = ""
        if self.errors:
            parts = self.errors + [_ALSO_PASSED] * self.has_passed_too
            error = ',"error":' + _quote(_shorten("\n\n".join(parts)))
        return (
            f'{{"test":{{"nodeid":{_quote(nodeid)},"outcome":"{self.outcome}",'
            f'"duration":{duration:.6f}{error}}}}}\n'
        )


def error_text(report: pytest.TestReport | pytest.CollectReport) -> str:
    try:
        return _COLOUR.sub("", report.longreprtext)
    except Exception as error:  # noqa: BLE001 - another plugin's report may do anything
        return f"pytest could not show the error: {error!r}"


def _is_subtest(report: pytest.TestReport) -> bool:
    # pytest 9 and the plugin pytest-subtests have a class each.
    return type(report).__name__ in ("SubtestReport", "SubTestReport")


def _describe(report: pytest.TestReport) -> str:
    text = error_text(report)
    if _is_subtest(report):
        return f"in the subtest {report.head_line}:\n{text}"
    if report.when in ("setup", "teardown"):
        return f"at {report.when}:\n{text}"
    return text


def _shorten(text: str) -> str:
    excess = len(text) - _MOST_ERROR_CHARACTERS
    if excess <= 0:
        return text
    half = _MOST_ERROR_CHARACTERS // 2
    return f"{text[:half]}\n[{excess} characters left out]\n{text[-half:]}"


def _quote(text: str) -> str:
    if not text.isascii():
        # A lone surrogate, as from a file name that is not UTF-8, becomes its escape.
        text = text.encode(errors="backslashreplace").decode()
    return encode_basestring_ascii(text)
