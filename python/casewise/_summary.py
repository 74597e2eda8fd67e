"""Says after a failed run what the failures of each test have in common."""

from __future__ import annotations

from typing import Any

import pytest

from casewise import _engine, _session

_MOST_FUNCTIONS = 10


def mark_as_chosen(report: pytest.TestReport) -> None:
    """pytest-xdist sends a report's attributes along with it."""
    vars(report)["casewise_chosen"] = True


def write_causes(terminal: Any, config: pytest.Config) -> None:
    results = [
        (report.nodeid, report.passed)
        for outcome in ("passed", "failed")
        for report in terminal.stats.get(outcome, ())
        if hasattr(report, "casewise_chosen") and report.when == "call"
    ]
    failing = sorted({_function(name) for name, passed in results if not passed})
    folder = _session.memory_folder(config)
    if folder is None or not failing:
        return
    shown = failing[:_MOST_FUNCTIONS]
    results = [result for result in results if _function(result[0]) in shown]
    try:
        reply = _engine.ask({"explain": str(folder), "results": results})
    except (OSError, RuntimeError, ValueError) as error:
        terminal.write_line(f"casewise: cannot explain the failures: {error}")
        return
    if reply["explanations"]:
        terminal.write_sep("=", "what the failures have in common")
    for explanation in reply["explanations"]:
        terminal.write_line(explanation["test"], bold=True)
        for line in explanation["text"].splitlines():
            terminal.write_line(f"  {line}".rstrip())
    if more := len(failing) - len(shown):
        terminal.write_line(f"{more} more with failures: run them alone to see theirs")


def _function(name: str) -> str:
    path, separator, test = name.partition("::")
    return path + separator + test.partition("[")[0]
