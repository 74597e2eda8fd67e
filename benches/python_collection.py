#!/usr/bin/env python3
"""How long pytest takes to collect thinned and decorated tests.

CASEWISE=target/release/casewise .venv/bin/python benches/python_collection.py

Each figure is the median wall time of a whole `pytest --collect-only`, with no cache of
Casewise's from an earlier run. It exits 1 if a target is missed.
"""

import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

REPEATS = 5
TESTS = 500
ENVIRONMENT = os.environ | {
    "CASEWISE": os.path.abspath(os.environ.get("CASEWISE", "target/release/casewise")),
    "PYTHONPATH": str(Path(__file__).resolve().parents[1] / "python"),
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
}


def collect(folder: Path, source: str) -> tuple[float, Counter[str]]:
    """The seconds, and how many tests each function has."""
    (folder / "test_it.py").write_text(source)
    command = [sys.executable, "-m", "pytest", "-p", "casewise.plugin", "--co", "-q"]
    seconds = []
    # The first run compiles the file.
    for _ in range(1 + REPEATS):
        start = time.perf_counter()
        listing = subprocess.check_output(
            [*command, "--cache-clear"], cwd=folder, env=ENVIRONMENT, text=True
        )
        seconds.append(time.perf_counter() - start)
    names = re.findall(r"^test_it.py::(\w+)", listing, re.MULTILINE)
    return statistics.median(seconds[1:]), Counter(names)


def stacked() -> str:
    """Nine columns of ten values."""
    names = "abcdefghi"
    marks = "".join(
        f"@pytest.mark.parametrize('{name}', range(10))\n" for name in names
    )
    return f"import pytest\n@pytest.mark.pairwise\n{marks}def test_it({', '.join(names)}): pass\n"


def a_column(draw: random.Random) -> str:
    low = draw.randint(0, 1000)
    return draw.choice(
        [
            f"cw.integers({low}, {low + draw.randint(1, 500)})",
            f"cw.floats({low}.5, {low + 20})",
            f"cw.dates('2024-01-{draw.randint(10, 28)}', '2025-12-31')",
            f"cw.text(1, {draw.randint(2, 30)})",
            str([f"v{low + n}" for n in range(draw.randint(2, 5))]),
            "bool",
        ]
    )


def decorated() -> tuple[str, list[str]]:
    """Tests of two to five columns, and the parameters of each."""
    draw = random.Random(0)
    source, parameters = "import casewise as cw\n", []
    for number in range(TESTS):
        names = "abcde"[: draw.randint(2, 5)]
        columns = ", ".join(f"{name}={a_column(draw)}" for name in names)
        parameters.append(", ".join(names))
        source += f"@cw.cases({columns})\ndef test_{number}({parameters[-1]}): pass\n"
    return source, parameters


def plain(parameters: list[str], counts: Counter[str]) -> str:
    """As many tests with as many parameters."""
    source = "import pytest\n"
    for number, names in enumerate(parameters):
        rows = f"[(n,) * {names.count(',') + 1} for n in range({counts[f'test_{number}']})]"
        source += f"@pytest.mark.parametrize('{names}', {rows})\n"
        source += f"def test_{number}({names}): pass\n"
    return source


def main() -> int:
    source, parameters = decorated()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        runs = {
            "One plain test": collect(folder, "def test_it(): pass\n"),
            "10^9 combinations, thinned": collect(folder, stacked()),
            f"{TESTS} functions with `@cases`": (ours := collect(folder, source)),
            f"{TESTS} with `parametrize`": collect(folder, plain(parameters, ours[1])),
        }
    print("| File | Tests | Seconds |\n|---|--:|--:|")
    for title, (seconds, counts) in runs.items():
        print(f"| {title} | {counts.total():,} | {seconds:.2f} |")
    _, thinned, with_cases, without = (seconds for seconds, _ in runs.values())
    return int(thinned >= 1 or with_cases - without >= 2)


if __name__ == "__main__":
    sys.exit(main())
