"""Hands the pytest plugin the reports of passing tests, and prints its wall and CPU seconds.

The time runs from the start of the recorder's process to its end.
"""

import json
import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from typing import cast

import pytest
from casewise._recording import Recording

count = int(sys.argv[1])
reports = [
    pytest.TestReport(f"test_a.py::test_{at}", ("", 0, ""), {}, "passed", None, when)
    for at in range(count)
    for when in ("setup", "call", "teardown")
]
session = SimpleNamespace(testscollected=count, exitstatus=0)

wall, cpu = time.perf_counter(), sum(os.times()[:4])
recording = Recording([], Path.cwd())
recording.pytest_collection(cast(pytest.Session, session))
for report in reports:
    recording.pytest_runtest_logreport(report)
recording.pytest_unconfigure()
print(json.dumps([time.perf_counter() - wall, sum(os.times()[:4]) - cpu]))
