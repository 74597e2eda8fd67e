"""Gathers the failures that have one cause, and lists them at the end of the run."""

import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from .calls import Mismatch, Reported
from .client import HttpAnswer, as_curl, without_secrets


class Cause(NamedTuple):
    """What went wrong. It is one finding with those that differ from it only in their column."""

    kind: str
    text: str
    column: str = ""
    # What else must be the same.
    sign: str = ""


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
        self.failures: list[dict[str, Any]] = []
        # Whether each valid case was accepted, by its operation and id.
        self.valid: dict[str, bool] = {}
        # Under xdist, where this worker leaves them for the one that ends last.
        self.file: Path | None = None

    def add(self, cause: Cause, place: str, answer: HttpAnswer) -> str:
        """Gives the lines that name the finding and show it."""
        failure = {
            "group": [
                self.KINDS.index(cause.kind),
                cause.text.replace(cause.column, ""),
                without_secrets(cause.sign),
            ],
            "title": f"{cause.kind}: {cause.text}",
            "column": cause.column,
            "place": place,
            "lines": [f"  {as_curl(answer)}", f"  {str(answer)[:160]}"],
        }
        self.failures.append(failure)
        return f"{failure['title']}, in {place}\n  {as_curl(answer)}"

    def lines(self) -> Iterator[str]:
        groups: dict[str, list[dict[str, Any]]] = {}
        for failure in sorted(self.failures, key=lambda it: it["group"][0]):
            groups.setdefault(str(failure["group"]), []).append(failure)
        for group in groups.values():
            smallest = min(group, key=lambda it: len(it["lines"][0]))
            columns = [it["column"] for it in group if it["column"] != smallest["column"]]
            alike = f"; likewise {first_few(columns)}" if columns else ""
            yield f"{smallest['title']}, in {first_few([it['place'] for it in [smallest, *group]])}{alike}"
            yield from smallest["lines"]
        if self.valid:
            yield f"{sum(self.valid.values())} of {len(self.valid)} valid requests were accepted"

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.failures:
            terminalreporter.section("findings")
        for line in self.lines():
            terminalreporter.line(line)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """Only a warning gets from a worker to the terminal, since no other process loads this file."""
        if self.file is None:
            return
        self.file.write_text(json.dumps([self.failures, self.valid]))
        try:
            parts = [json.loads(file.read_text()) for file in sorted(self.file.parent.iterdir())]
        except ValueError:
            return  # Another worker has yet to end.
        self.failures = [failure for failures, _ in parts for failure in failures]
        self.valid = {key: it for _, valid in parts for key, it in valid.items()}
        if self.failures:
            text = UserWarning("\n".join(["findings", *self.lines()]))
            message = warnings.WarningMessage(text, UserWarning, __file__, 0)
            told = {"warning_message": message, "when": "runtest", "nodeid": "", "location": None}
            session.config.hook.pytest_warning_recorded.call_historic(kwargs=told)


FINDINGS = Findings()


def first_few(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


@pytest.fixture(scope="module", autouse=True)
def lists_findings(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> None:
    if request.config.pluginmanager.is_registered(FINDINGS):
        return
    request.config.pluginmanager.register(FINDINGS)
    if worker := getattr(request.config, "workerinput", None):
        folder = tmp_path_factory.getbasetemp().parent / f"findings-{worker['testrunuid']}-{__name__}"
        folder.mkdir(exist_ok=True)
        FINDINGS.file = folder / worker["workerid"]
        FINDINGS.file.touch()


def finding(cause: Cause, place: str, problem: str, answer: HttpAnswer) -> Mismatch:
    return Mismatch(f"{problem}\n{FINDINGS.add(cause, place, answer)}")


class ReportedBriefly(Reported):
    """Fails without a traceback, for which pytest would parse this whole file each time."""

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        __tracebackhide__ = True
        try:
            super().__exit__(kind, error, traceback)
        except AssertionError as failure:
            raise pytest.fail.Exception(str(failure), pytrace=False) from None
