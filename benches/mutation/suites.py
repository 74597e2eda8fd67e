"""The generated suite of a subject, and the two that it is compared with."""

import json
import re
import sys
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Any

from subjects import Subject, Suite, run, write

Json = dict[str, Any]
Draw = Callable[[Random], object]

# How far a random value may lie outside each end of a range, as a share of the range.
MARGIN = 0.025
# How often a random value of any other column is invalid.
INVALID_SHARE = 2 * MARGIN


def suites_of(subject: Subject, casewise: Path, folder: Path, seed: int) -> list[Suite]:
    text = subject.spec.read_text()
    spec: Json = json.loads(re.sub(r"(?m)^\s*//.*", "", text))
    committed = subject.folder / subject.tests
    run(casewise, "generate", subject.spec, "-o", committed, "--check")

    def cases_of(path: Path) -> list[Json]:
        cases: list[Json] = json.loads(run(casewise, "generate", path, "-f", "json"))[
            "cases"
        ]
        return cases

    def labelled(name: str, rows: list[Json]) -> Suite:
        """Casewise adds cases to the rows; the lock tells which ones were given."""
        copy, table = folder / name / "spec.json", folder / name / "rows.json"
        tests = folder / name / committed.name
        write(copy, text)
        write(table, json.dumps(rows))
        run(casewise, "generate", copy, "--extend", table, "--lock", "-o", tests)
        lock = json.loads(Path(f"{copy}.lock").read_text())
        return Suite(name, tests.read_text(), frozenset(lock["extended"]))

    bare = {"name": spec["name"], "columns": spec["columns"], "strength": 2}
    write(folder / "bare.json", json.dumps(bare))
    own, generated = cases_of(folder / "bare.json"), cases_of(subject.spec)
    draws = {column["name"]: draw_of(column, own) for column in spec["columns"]}
    hashes = frozenset(case["id"][-12:] for case in generated)
    suites = [
        Suite("generated", committed.read_text(), hashes),
        labelled("random", random_rows(draws, len(generated), Random(seed))),
        labelled("columns", [case["inputs"] for case in own]),
    ]
    if [len(suite.hashes) for suite in suites[1:]] != [len(generated), len(own)]:
        sys.exit(f"{subject.name}: some rows were lost in labelling")
    return suites


def random_rows(draws: dict[str, Draw], count: int, random: Random) -> list[Json]:
    rows: list[Json] = []
    while len(rows) < count:
        drawn = {name: draw(random) for name, draw in draws.items()}
        row = {name: value for name, value in drawn.items() if value is not None}
        if row not in rows:
            rows.append(row)
    return rows


def draw_of(column: Json, own_cases: list[Json]) -> Draw:
    """A draw of None leaves a derived column for Casewise to work out."""
    values = column.get("values", {})
    if "min" in values:
        return draw_in_range(column["type"], values)

    def seen(cases: list[Json]) -> list[object]:
        return list(dict.fromkeys(case["inputs"][column["name"]] for case in cases))

    valid = seen([case for case in own_cases if case["valid"]])
    invalid = [value for value in seen(own_cases) if value not in valid]
    if "formula" in values:
        valid, invalid = [None], valid
    return lambda random: random.choice(
        invalid if invalid and random.random() < INVALID_SHARE else valid
    )


def draw_in_range(kind: str, values: Json) -> Draw:
    low, high = values["min"], values["max"]
    if kind == "date":
        first, last = date.fromisoformat(low), date.fromisoformat(high)
        days = (last - first).days
        return lambda random: str(first + timedelta(days=step_in(days, random)))
    if kind == "datetime":
        start, minute = datetime.fromisoformat(low), timedelta(minutes=1)
        minutes = (datetime.fromisoformat(high) - start) // minute
        return lambda random: (start + minute * step_in(minutes, random)).isoformat()
    step = Decimal(str(values.get("step", 1)))
    steps = int((high - low) / step)

    def draw(random: Random) -> object:
        number = low + step * step_in(steps, random)
        # A positive column may have an unsigned type, which holds nothing below zero.
        number = max(number, 0) if low > 0 else number
        return int(number) if kind == "integer" else float(number)

    return draw


def step_in(steps: int, random: Random) -> int:
    """A whole number from 0 to `steps`, or in the margin on either side."""
    position = random.uniform(-MARGIN, 1 + MARGIN) * (steps + 1)
    return int(position // 1)
