"""Plants faults in 10 columns of 4 values, and counts how often `explain` names them first.

Each trial has a suite of its own, and at most one follow-up. Exits with 1 if a target is missed.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import build_casewise
from speed_specs import uniform

COLUMNS, VALUES = 10, 4
MOST_FOLLOW_UPS = 20
TARGET = 0.95

Fault = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    is_right_at_once: bool
    is_right: bool
    is_missed_unawares: bool
    follow_ups: int


def plant(spec: dict[str, Any], count: int, rng: random.Random) -> list[Fault]:
    """Faults of one or two values, none of which hides another."""
    while True:
        faults = [
            {
                column["name"]: rng.choice(column["values"])
                for column in rng.sample(spec["columns"], rng.choice([1, 2]))
            }
            for _ in range(count)
        ]
        pairs = [(a, b) for a in faults for b in faults if a is not b]
        if not any(a.items() <= b.items() for a, b in pairs):
            return faults


def trial(casewise: Path, seed: int, count: int, keeps_first: bool) -> Trial:
    spec = uniform(COLUMNS, VALUES) | {"seed": seed}
    faults = plant(spec, count, random.Random(seed))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "spec.json").write_text(json.dumps(spec))

        def call(*arguments: str) -> Any:
            done = subprocess.run(
                [casewise, *arguments], cwd=folder, capture_output=True, check=True
            )
            return json.loads(done.stdout)

        def explain(generate: list[str], explain: list[str]) -> tuple[bool, bool]:
            lock = ["--lock"] if keeps_first else []
            suite = call("generate", "spec.json", "-f", "json", *lock, *generate)
            lines = ["<testsuite>"]
            for case in suite["cases"]:
                fails = any(fault.items() <= case["inputs"].items() for fault in faults)
                failure = "<failure/>" if fails else ""
                lines.append(f'<testcase name="{case["id"]}">{failure}</testcase>')
            (folder / "results.xml").write_text("\n".join([*lines, "</testsuite>"]))
            report = call("explain", "spec.json", "results.xml", "--json", *explain)
            first = [cause["inputs"] for cause in report["causes"][:count]]
            return all(fault in first for fault in faults), report["ambiguous"]

        at_once, is_ambiguous = explain([], ["--follow-up", "more.json"])
        more = len(json.loads((folder / "more.json").read_text())["cases"])
        is_right = at_once
        if more:
            is_right, is_ambiguous = explain(
                ["--extend", "more.json"], ["--cases", "more.json"]
            )
        return Trial(at_once, is_right, not (is_right or is_ambiguous), more)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--casewise", type=Path, help="default: a release build")
    parser.add_argument("--trials", type=int, default=200)
    arguments = parser.parse_args()
    casewise = (arguments.casewise or build_casewise()).resolve()

    print(
        "| Faults | First cases | Right at once | Right in the end | Missed, with no doubt shown"
        " | Follow-up cases: median, most |\n|---|---|---|---|---|---|"
    )
    is_met = True
    for count in (1, 2):
        for keeps_first in (True, False):
            seeds = range(arguments.trials)
            trials = [trial(casewise, seed, count, keeps_first) for seed in seeds]
            right = sum(each.is_right for each in trials)
            sizes = [each.follow_ups for each in trials if each.follow_ups] or [0]
            cells = [
                count,
                "kept by a lock" if keeps_first else "not run again",
                sum(each.is_right_at_once for each in trials),
                f"{right} of {len(trials)}",
                sum(each.is_missed_unawares for each in trials),
                f"{statistics.median(sizes):g}, {max(sizes)}",
            ]
            print("|", " | ".join(map(str, cells)), "|", flush=True)
            is_met &= max(sizes) <= MOST_FOLLOW_UPS
            is_met &= count > 1 or right >= TARGET * len(trials)
    sys.exit(0 if is_met else 1)


if __name__ == "__main__":
    main()
