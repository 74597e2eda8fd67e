"""Mutates a Python subject. mutmut does not say which tests failed, so each suite has a run."""

import json
import shutil
import sys
from pathlib import Path

from subjects import HERE, WORK, Mutant, Subject, Suite, added_lines, run, write

TOOL = WORK / "tools" / "python"

PRINT_DIFFS = """\
import json, sys
from mutmut.mutation.diff_apply import get_diff_for_mutant as diff
print(json.dumps({name: diff(name, path=sys.argv[1]) for name in sys.argv[2:]}))
"""

SELECT_CASES = """

def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if any(each in item.name for each in {hashes})]
"""


def install() -> Path:
    pins, installed = HERE / "requirements.txt", TOOL / ".installed"
    if not installed.exists() or installed.read_bytes() != pins.read_bytes():
        run(sys.executable, "-m", "venv", TOOL)
        run(TOOL / "bin/pip", "install", "--requirement", pins)
        shutil.copy(pins, installed)
    return TOOL / "bin"


def mutate(subject: Subject, suites: list[Suite], folder: Path) -> list[Mutant]:
    runs = {suite.name: kills(subject, suite, folder / suite.name) for suite in suites}
    first = suites[0].name
    script = ["-c", PRINT_DIFFS, subject.source, *runs[first]]
    output = run(install() / "python", *script, folder=folder / first)
    diffs: dict[str, str] = json.loads(output)
    return [
        Mutant(added_lines(diff), frozenset(each for each in runs if runs[each][name]))
        for name, diff in diffs.items()
    ]


def kills(subject: Subject, suite: Suite, folder: Path) -> dict[str, bool]:
    """Whether the suite killed each mutant, by mutmut's name for it."""
    package = Path(subject.source).parent
    shutil.copytree(subject.folder / package, folder / package)
    write(folder / subject.tests, suite.code)
    fixtures = (subject.folder / "tests/conftest.py").read_text()
    selection = SELECT_CASES.format(hashes=sorted(suite.hashes))
    write(folder / "tests/conftest.py", fixtures + selection)
    settings = f"""\
[tool.pytest.ini_options]
pythonpath = ["."]

[tool.mutmut]
source_paths = ["{package}"]
only_mutate = ["{subject.source}"]
pytest_add_cli_args = ["--tb=no", "--assert=plain"]
use_git_change_detection = false
timeout_constant = 10.0
"""
    write(folder / "pyproject.toml", settings)
    run(install() / "mutmut", "run", "--max-children", "1", folder=folder)

    meta = json.loads((folder / "mutants" / f"{subject.source}.meta").read_text())
    codes: dict[str, int] = meta["exit_code_by_key"]
    survived, killed, never_called = 0, 1, 33
    for name, code in codes.items():
        if code not in (survived, killed, never_called):
            sys.exit(f"{subject.name}: the tests of {name} ended with {code}")
    return {name: code == killed for name, code in codes.items()}
