"""Runs the package of this checkout, with the binary in CASEWISE."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "python"))
os.environ["CASEWISE"] = str(
    Path(os.environ.get("CASEWISE", ROOT / "target/debug/casewise")).absolute()
)

pytest_plugins = ["pytester", "casewise.plugin"]


@pytest.fixture
def run(pytester, monkeypatch):
    """Runs pytest in a new process, with no plugin but ours and those that `-p` names."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("COLUMNS", "200")

    def run(source, *flags):
        if source is not None:
            pytester.makepyfile(test_it=source)
        return pytester.runpytest_subprocess("-p", "casewise.plugin", *flags)

    return run
