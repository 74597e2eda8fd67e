"""Times a test file with 500 calls of `cases()`, each of another shape, beside the same rows written out.

Usage: node_calls.py [BINARY]

Without BINARY it builds an optimised one. Run scripts/test first, which installs the runners.
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from measure import ROOT, WORK, build_casewise

CALLS = 500
REPEATS = 3
PROJECT = WORK / "node-calls"
IMPORT = (
    'import { cases, dates, floats, integers, lists, optional, text } from "casewise";'
)
RUNNERS: dict[str, list[str | Path]] = {
    "Vitest": [ROOT / "node_modules/vitest/vitest.mjs", "run", "--globals"],
    "Jest": [
        "--experimental-vm-modules",
        ROOT / "node_modules/jest/bin/jest.js",
        "--transform={}",
    ],
}


def random_column(chance: random.Random) -> str:
    low = chance.randrange(100)
    high = low + chance.randrange(5, 1000)
    return chance.choice(
        [
            f"integers({low}, {high})",
            f"floats({low}.5, {high})",
            f'dates("2020-01-01", "{2021 + low}-06-30")',
            f"text({{ minLength: 1, maxLength: {low + 2} }})",
            json.dumps([f"v{low}_{at}" for at in range(chance.randrange(2, 6))]),
            f"optional([{low}, {high}])",
            f"lists([{low}, {high}], {{ maxSize: 4 }})",
            "Boolean",
        ]
    )


def random_call(chance: random.Random, at: int) -> str:
    """Two to five columns. A tenth of the calls have an expression, and a tenth a callable."""
    columns = [f"n: integers(0, {at + 10})", "on: Boolean"]
    columns += [f"c{n}: {random_column(chance)}" for n in range(chance.randrange(4))]
    options = {
        0: '{ where: "not on or n >= 5" }',
        1: '{ where: { columns: ["n", "on"], test: ({ n, on }) => !on || n >= 5 } }',
    }
    return f"cases({{ {', '.join(columns)} }}, {options.get(at % 10, '{}')})"


def write_tests(name: str, start: str, tables: list[str]) -> None:
    tests = [
        f'test.each({table})("%s", (_title, {{ n }}) => {{}});' for table in tables
    ]
    (PROJECT / f"{name}.test.mjs").write_text("\n".join([start, *tests]))


def node(*arguments: str | Path) -> float:
    start = time.perf_counter()
    command: list[str | Path] = ["node", *arguments]
    subprocess.run(command, cwd=PROJECT, check=True, capture_output=True)
    return time.perf_counter() - start


def set_up() -> int:
    """Writes the files, and gives the number of tests in each."""
    subprocess.run(["node", ROOT / "packaging/npm/build.js"], check=True)
    shutil.rmtree(PROJECT, ignore_errors=True)
    installed = PROJECT / "node_modules/casewise"
    shutil.copytree(ROOT / "packaging/npm/lib", installed / "lib")
    shutil.copy(ROOT / "packaging/npm/package.json", installed)
    (PROJECT / "package.json").write_text("{}")

    chance = random.Random(1)
    calls = [random_call(chance, at) for at in range(CALLS)]
    write_tests("calls", IMPORT, calls)
    tables = f"{IMPORT}\nexport const tables = [{', '.join(calls)}];"
    (PROJECT / "tables.mjs").write_text(tables)
    (PROJECT / "empty.mjs").write_text("")

    # The plain rows are read from JSON, which costs a runner less than literals would.
    (PROJECT / "save.mjs").write_text(
        'import { writeFileSync } from "node:fs"; import { tables } from "./tables.mjs";'
        "const plain = tables.map((rows) => rows.map((row) => row.slice(0, 2)));"
        'writeFileSync("rows.json", JSON.stringify(plain));'
    )
    node("save.mjs")
    read = (
        'import { readFileSync } from "node:fs";'
        'const tables = JSON.parse(readFileSync("rows.json", "utf8"));'
    )
    write_tests("plain", read, [f"tables[{at}]" for at in range(CALLS)])
    return sum(map(len, json.loads((PROJECT / "rows.json").read_text())))


def compare(name: str, plain: list[str | Path], calls: list[str | Path]) -> None:
    """The two sides take turns."""
    times = [(node(*plain), node(*calls)) for _ in range(REPEATS)]
    without, with_calls = map(statistics.median, zip(*times, strict=True))
    added = with_calls - without
    print(f"| {name} | {without:.2f} s | {with_calls:.2f} s | {added:.2f} s |")


def main() -> None:
    binary = Path(sys.argv[1]).resolve() if sys.argv[1:] else build_casewise()
    os.environ["CASEWISE"] = str(binary)
    print(f"{CALLS} calls, {set_up()} tests\n")
    print("| Runner | Plain rows | `cases()` | Added |\n|---|--:|--:|--:|")
    compare("None", ["empty.mjs"], ["tables.mjs"])
    for name, runner in RUNNERS.items():
        compare(name, [*runner, "plain.test"], [*runner, "calls.test"])


if __name__ == "__main__":
    main()
