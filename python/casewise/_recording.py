"""The hooks that record a run. None of them may change how the run ends."""

from __future__ import annotations

import contextlib
import json
import os
import platform
import sys
from collections import Counter

import pytest

from casewise._child import Child
from casewise._results import Result, error_text


class Recording:
    def __init__(self, flags: list[str], folder: os.PathLike[str]) -> None:
        self._flags = flags
        self._folder = folder
        self._session: pytest.Session | None = None
        self._child: Child | None = None
        self._problem: str | None = None
        # By name and worker, since pytest-xdist can run one test on several at once.
        self._running: dict[tuple[str, object], Result] = {}
        self._outcomes: dict[str, str] = {}
        self._failures: dict[str, Result] = {}
        self._uncollected: set[str] = set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        """Not at the session's start, which `--fixtures` and its like have too."""
        if self._session is not None:
            return
        self._session = session
        try:
            self._child = Child(self._flags, self._folder)
        except (OSError, ValueError) as error:
            self._problem = str(error)
            return
        start = {"os": platform.system(), "python_version": platform.python_version()}
        self._child.send(json.dumps({"start": start}) + "\n")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.passed:
            return
        result = Result()
        if report.failed:
            result.fail(f"at collection:\n{error_text(report)}")
        else:
            result.outcome = "skipped"
        nodeid = report.nodeid or "."
        self._uncollected.add(nodeid)
        self._send(nodeid, result)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """The only hook that runs for each test."""
        nodeid, when = report.nodeid, report.when
        key = (nodeid, getattr(report, "node", None))
        result = None if when == "setup" else self._running.get(key)
        if result is None:
            result = self._running[key] = Result()
        result.add(report)
        # The report on a crashed worker's test names no phase, and is its last.
        if when not in ("setup", "call"):
            del self._running[key]
            self._send(nodeid, result)

    def pytest_unconfigure(self) -> None:
        """Only now is the exit status final."""
        if self._child is not None and self._session is not None:
            for (nodeid, _), result in self._running.items():
                self._send(nodeid, result)
            # The first line break ends any line that Ctrl-C cut short.
            summary = json.dumps({"finish": self._summary(self._session)})
            self._child.send(f"\n{summary}\n")
            self._problem = self._child.close()
        if self._problem is not None:
            # A Python warning could be filtered away, or be turned into a failure.
            message = "casewise: warning: this run was not fully recorded"
            with contextlib.suppress(OSError, ValueError):
                print(message, self._problem, sep="\n", file=sys.stderr)

    def _send(self, nodeid: str, result: Result) -> None:
        if self._child is None or result.outcome is None:
            return
        if nodeid in self._outcomes:
            result = self._with_earlier(nodeid, result)
        if result.outcome == "failed":
            self._failures[nodeid] = result
        self._outcomes[nodeid] = result.outcome or "skipped"
        self._child.send(result.to_line(nodeid))

    def _with_earlier(self, nodeid: str, result: Result) -> Result:
        """A test that ends twice, as on two workers, has failed if it did so once."""
        outcomes = (self._outcomes[nodeid], result.outcome)
        if "failed" in outcomes:
            result = self._failures.get(nodeid, result)
            result.has_passed_too |= "passed" in outcomes
        elif "passed" in outcomes:
            result.outcome = "passed"
        return result

    def _summary(self, session: pytest.Session) -> dict[str, int]:
        counts = Counter(self._outcomes.values())
        collected = session.testscollected + len(self._uncollected)
        return {
            "total_tests": max(collected, len(self._outcomes)),
            "passed": counts["passed"],
            "failed": counts["failed"],
            "skipped": counts["skipped"],
            "exitstatus": int(session.exitstatus),
        }
