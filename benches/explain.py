"""Plants faults, and counts how often `explain` names them, and how often an innocent column.

Each trial has a suite of its own, and at most one follow-up. Then it takes the time and the memory
for 200 columns. Exits with 1 if a target is missed.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from explain_faults import (
    Fault,
    Json,
    any_class,
    fires,
    mixed_spec,
    one_value,
    plant,
    uniform_spec,
)
from measure import SUITE, WORK, build_casewise, measure

MOST_FOLLOW_UPS = 20
LEAST_RIGHT = 0.95
MOST_INNOCENT = 0.01
MOST_MEGABYTES = 100


@dataclass(frozen=True)
class Kind:
    """A row of the table. Without `columns`, the spec is 10 categories of 4 values."""

    title: str
    faults: int
    columns: range | None = None
    sizes: tuple[int, ...] = (1, 2)
    keeps_first: bool = True


KINDS = [
    Kind("10 categories: one fault", 1),
    Kind("The same, where the first cases are not run again", 1, keeps_first=False),
    Kind("10 categories: two faults", 2),
    Kind("6 to 10 mixed columns: one fault", 1, range(6, 11)),
    Kind("6 to 10 mixed columns: two faults", 2, range(6, 11)),
    Kind("3 to 5 mixed columns: one fault", 1, range(3, 6)),
    Kind("3 to 5 mixed columns: two faults", 2, range(3, 6)),
    Kind("4 to 8 mixed columns: one fault in three of them", 1, range(4, 9), (3,)),
]


@dataclass(frozen=True)
class Verdict:
    """What one call of `explain` made of the faults."""

    is_right: bool
    is_ambiguous: bool
    settled: int
    innocent: int


def call(casewise: Path, folder: Path, *arguments: str) -> Any:
    command: list[str | Path] = [casewise, *arguments]
    return json.loads(
        subprocess.check_output(command, cwd=folder, stderr=subprocess.PIPE)
    )


def write_results(
    folder: Path, cases: list[Json], fails: Callable[[Json], bool]
) -> None:
    lines = ["<testsuite>"]
    for case in cases:
        failure = "<failure/>" if fails(case["inputs"]) else ""
        lines.append(f'<testcase name="{case["id"]}">{failure}</testcase>')
    (folder / "results.xml").write_text("\n".join([*lines, "</testsuite>"]))


def any_fires(faults: list[Fault], inputs: Json) -> bool:
    return any(fires(fault, inputs) for fault in faults)


def judge(report: Json, faults: list[Fault], cases: list[Json]) -> Verdict:
    """A cause is right if it has just a fault's columns, and just its failures."""
    planted = [
        (set(fault), {case["id"] for case in cases if fires(fault, case["inputs"])})
        for fault in faults
    ]
    named, settled, innocent = [], 0, 0
    for cause in report["causes"]:
        columns, failed = (
            {*cause["inputs"], *cause.get("absent", [])},
            set(cause["cases"]),
        )
        named.append((columns, failed))
        involved = {name for names, ids in planted if ids & failed for name in names}
        settled += cause["settled"]
        innocent += cause["settled"] and not columns <= involved
    is_right = all(fault in named[: len(faults)] for fault in planted)
    return Verdict(is_right, report["ambiguous"], settled, innocent)


def trial(casewise: Path, kind: Kind, seed: int) -> tuple[list[Verdict], int]:
    """The verdicts before and after any follow-up, and the number of its cases."""
    rng = random.Random(seed)
    spec = uniform_spec(10, 4)
    if kind.columns:
        spec = mixed_spec(rng.choice(kind.columns), rng)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        settings = {"seed": seed, "strength": 2, "effort": "fast"}
        (folder / "spec.json").write_text(json.dumps(spec | settings))
        run = partial(call, casewise, folder)
        generate = [
            "generate",
            "spec.json",
            "-f",
            "json",
            *["--lock"] * kind.keeps_first,
        ]
        cases = run(*generate)["cases"]
        sizes = [rng.choice(kind.sizes) for _ in range(kind.faults)]
        condition = any_class if kind.columns else one_value
        faults = plant(spec, [case["inputs"] for case in cases], sizes, condition, rng)

        explain = ["explain", "spec.json", "results.xml", "--json"]
        write_results(folder, cases, partial(any_fires, faults))
        verdicts = [judge(run(*explain, "--follow-up", "more.json"), faults, cases)]
        more = len(json.loads((folder / "more.json").read_text())["cases"])
        if more:
            cases = run(*generate, "--extend", "more.json")["cases"]
            write_results(folder, cases, partial(any_fires, faults))
            verdicts.append(judge(run(*explain, "--cases", "more.json"), faults, cases))
        return verdicts, more


def count_causes(casewise: Path, kinds: list[Kind], seeds: range) -> bool:
    print(
        "| Columns and faults | Right at once | Right in the end | Wrong, with no doubt shown"
        " | Settled causes | With an innocent column | Follow-up cases: median, most |"
        "\n|---|--:|--:|--:|--:|--:|--:|"
    )
    is_met = True
    for kind in kinds:
        trials = [trial(casewise, kind, seed) for seed in seeds]
        last = [verdicts[-1] for verdicts, _ in trials]
        every = [verdict for verdicts, _ in trials for verdict in verdicts]
        right = sum(verdict.is_right for verdict in last)
        settled = sum(verdict.settled for verdict in every)
        innocent = sum(verdict.innocent for verdict in every)
        sizes = [more for _, more in trials if more] or [0]
        cells = [
            kind.title,
            sum(verdicts[0].is_right for verdicts, _ in trials),
            right,
            sum(not (verdict.is_right or verdict.is_ambiguous) for verdict in last),
            settled,
            innocent,
            f"{statistics.median(sizes):g}, {max(sizes)}",
        ]
        print("|", " | ".join(map(str, cells)), "|", flush=True)
        is_met &= max(sizes) <= MOST_FOLLOW_UPS
        is_met &= innocent <= MOST_INNOCENT * settled
        if kind.faults == 1 and not kind.columns:
            is_met &= right >= LEAST_RIGHT * len(trials)
    return is_met


def measure_wide(casewise: Path) -> bool:
    """200 columns of 5 values, where cases fail at random, so that no cause should be settled."""
    folder = WORK / "explain"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "spec.json").write_text(
        json.dumps(uniform_spec(200, 5) | {"strength": 2})
    )
    cases = call(casewise, folder, "generate", "spec.json", "-f", "json", "--lock")[
        "cases"
    ]
    print(f"\n| Failures among {len(cases)} cases | Seconds | MB | Settled causes |")
    print("|--:|--:|--:|--:|")
    is_met = True
    for count in (1, 4, 16, 32, 56, len(cases) - 1):
        failing = [case["inputs"] for case in random.Random(count).sample(cases, count)]
        write_results(folder, cases, failing.__contains__)
        files = [folder / "spec.json", folder / "results.xml"]
        run = measure([casewise, "explain", *files, "--json"])
        settled = sum(
            cause["settled"] for cause in json.loads(SUITE.read_text())["causes"]
        )
        print(
            f"| {count} | {run.seconds:.1f} | {run.megabytes:.0f} | {settled} |",
            flush=True,
        )
        is_met &= run.megabytes < MOST_MEGABYTES
    return is_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--casewise", type=Path, help="default: a `dist` build")
    parser.add_argument("--trials", type=int, default=200)
    arguments = parser.parse_args()
    casewise = (arguments.casewise or build_casewise()).resolve()
    met = [
        count_causes(casewise, KINDS, range(arguments.trials)),
        measure_wide(casewise),
    ]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
