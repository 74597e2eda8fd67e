#!/usr/bin/env python3
"""Benchmarks the engine on feature models, uniform models and the classic ones, and checks each suite.

To compare times, set PICT, SAMPLINGCA and CAMPACTOR to the paths of those programs. Needs cargo,
GNU time and the data in ../shared.

Exit codes: 0 every target is met; 1 a target is missed, or a suite is wrong; 2 bad usage.
"""

import argparse
import csv
import json
import lzma
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from engine import Benchmark, milliseconds, print_table
from measure import (
    SHARED,
    SUITE,
    WORK,
    Command,
    Run,
    build_casewise,
    check_suite,
    enter_venv,
    measure,
)

PARTS = ["features", "features_max", "uniform", "classic", "classic_max"]
MODELS = SHARED / "large-models"
FEATURE_TOOL = SHARED / "tools" / "feature_model.py"
PICT_SECONDS = 30
SAMPLER_SECONDS = 60


@dataclass(frozen=True)
class Sample:
    """A suite for a feature model."""

    name: str
    best_known: int
    rows: int
    lower_bound: int
    run: Run

    @property
    def cells(self) -> list[object]:
        counts = [self.name, self.rows, self.lower_bound, self.best_known]
        return [*counts, milliseconds(self.run), f"{self.run.megabytes:.0f}"]


SAMPLE_HEADER = ["Model", "Rows", "Lower bound", "Best known", "ms", "MB"]


def read_table(name: str) -> list[dict[str, str]]:
    with (MODELS / name).open(newline="") as file:
        return list(csv.DictReader(file))


def run_peer(commands: list[Command], seconds: int, rows: Path) -> Run | None:
    """Runs the commands in turn, unless together they take too long."""
    start = time.perf_counter()
    for command in commands:
        left = seconds - (time.perf_counter() - start)
        try:
            # Without a pipe to watch, Python would look for the end only every 50 ms.
            SUITE.write_bytes(subprocess.check_output(command, timeout=left))
        except subprocess.TimeoutExpired:
            return None
    took = time.perf_counter() - start
    return Run(len(rows.read_bytes().splitlines()), took, 0)


def run_samplers(name: str, sampler: str, compactor: str) -> Run | None:
    """`None` also for a model with helper variables, whose pairs they would cover too."""
    with lzma.open(MODELS / f"{name}.scm.json.xz") as file:
        model = json.load(file)
    if model["num_concrete_features"] < model["num_variables"]:
        return None
    formula, first, last = (WORK / f"peer.{kind}" for kind in ("cnf", "first", "last"))
    clauses = [" ".join(map(str, [*clause, 0])) for clause in model["cnf_clauses"]]
    header = f"p cnf {model['num_variables']} {len(clauses)}"
    formula.write_text("\n".join([header, *clauses, ""]))
    sample: Command = [sampler, "-seed", "1", "-use_formula_simplification", "0"]
    sample += ["-input_cnf_path", formula, "-output_testcase_path", first]
    compact: Command = [compactor, "--nosimplcnf", "-i", formula]
    compact += ["--init_PCA_path", first, "-o", last]
    return run_peer([sample, compact], SAMPLER_SECONDS, last)


@dataclass
class Scale(Benchmark):
    seconds: int = 60

    @property
    def max_flags(self) -> list[str]:
        return ["--effort=max", f"--seconds={self.seconds}"]

    def sample(self, baseline: dict[str, str], flags: list[str]) -> Sample:
        name, spec = baseline["model"], WORK / "features.json"
        print(f"features: {name}", file=sys.stderr)
        model = MODELS / f"{name}.scm.json.xz"
        tool: Command = [sys.executable, FEATURE_TOOL]
        spec.write_bytes(subprocess.check_output([*tool, "spec", model]))
        run = measure([self.casewise, "generate", spec, "-f", "json", *flags], 3)
        subprocess.run([*tool, "check", model, SUITE], stdout=sys.stderr, check=True)
        suite = json.loads(SUITE.read_bytes())
        bound = suite["coverage"]["lowerBound"]
        return Sample(name, int(baseline["best_size"]), len(suite["cases"]), bound, run)

    def rows_target(self, title: str, samples: list[Sample], most: float) -> None:
        ratio = geometric_mean(it.rows / it.best_known for it in samples)
        self.target(f"{title}: rows / the best known", ratio, most)

    def features(self) -> None:
        title = "feature models, normal"
        samplers = [os.environ.get(name, "") for name in ("SAMPLINGCA", "CAMPACTOR")]
        samples, peers = [], []
        for baseline in read_table("baselines.csv"):
            samples.append(self.sample(baseline, []))
            name = baseline["model"]
            peers.append(run_samplers(name, *samplers) if all(samplers) else None)
        both = list(zip(samples, peers, strict=True))
        lines = [
            [*ours.cells, peer.rows if peer else "", milliseconds(peer)]
            for ours, peer in both
        ]
        print_table(title, [*SAMPLE_HEADER, "Peers' rows", "Peers' ms"], lines)
        self.rows_target(title, samples, 1.15)
        times = [(ours.run.seconds, peer.seconds) for ours, peer in both if peer]
        self.time_target(title, "the peers'", times, 0.1)
        [linux] = (it.run for it in samples if it.name.startswith("linux"))
        self.target(f"{title}: Linux, seconds", linux.seconds, 60)
        self.target(f"{title}: Linux, MB", round(linux.megabytes), 2000)

    def features_max(self) -> None:
        title = f"feature models, max for {self.seconds} s"
        samples = [
            self.sample(it, self.max_flags) for it in read_table("baselines.csv")
        ]
        print_table(title, SAMPLE_HEADER, [it.cells for it in samples])
        self.rows_target(title, samples, 1.05)
        unproved = sum(it.rows > it.lower_bound for it in samples)
        self.target(f"{title}: not proved the smallest", unproved, len(samples) - 10)

    def uniform(self) -> None:
        ratios: dict[tuple[str, float], list[float]] = {}
        lines, times = [], []
        model = WORK / "uniform.txt"
        for baseline in read_table("uniform.csv"):
            strength, size, columns, best = map(int, baseline.values())
            print(f"uniform: {strength}, {size}^{columns}", file=sys.stderr)
            values = ", ".join(map(str, range(size)))
            model.write_text("".join(f"P{at}: {values}\n" for at in range(columns)))
            ours = self.generate(model, f"--strength={strength}")
            check_suite(model, strength)
            pict = None
            if self.pict:
                command: Command = [self.pict, model, f"/o:{strength}"]
                pict = run_peer([command], PICT_SECONDS, SUITE)
            times += [(ours.seconds, pict.seconds)] if pict else []
            kind = {2: ("2", 1.03), 3: ("3", 1.08)}.get(strength, ("4 to 6", 1.15))
            ratios.setdefault(kind, []).append(ours.rows / best)
            rows = [ours.rows, best, pict.rows - 1 if pict else ""]
            shape = [strength, size, columns]
            lines.append([*shape, *rows, milliseconds(ours), milliseconds(pict)])
        header = ["Strength", "Values", "Columns", "Rows", "Best known", "PICT"]
        print_table("uniform models", [*header, "ms", "PICT ms"], lines)
        for (strengths, most), own in ratios.items():
            what = f"uniform models, strength {strengths}: rows / the best known"
            self.target(what, geometric_mean(own), most)
        self.time_target("uniform models", "PICT's", times, 1.0)

    def classic(self) -> None:
        title = "classic models, normal"
        results = self.run_models(title, 2, [], timed=True)
        self.target(f"{title}: rows", sum(it.ours.rows for it in results), 2865)
        self.pict_time_target(title, results, 0.5)

    def classic_max(self) -> None:
        title = f"classic models, max for {self.seconds} s"
        results = self.run_models(title, 2, self.max_flags, timed=False)
        self.target(f"{title}: rows", sum(it.ours.rows for it in results), 2837)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--only", nargs="+", choices=PARTS, default=PARTS, help="parts to run"
    )
    parser.add_argument("--seconds", type=int, default=60, help="for each run at `max`")
    parser.add_argument("--casewise", type=Path, help="use this binary, and build none")
    args = parser.parse_args()
    if not MODELS.is_dir():
        parser.error(f"the models are not in {MODELS}")
    if not shutil.which("time"):
        parser.error("GNU time is needed to measure memory: install the package `time`")
    for name in ("PICT", "SAMPLINGCA", "CAMPACTOR"):
        if (path := os.environ.get(name)) and not shutil.which(path):
            parser.error(f"{name} is set to {path}, which is not a program")
    enter_venv()

    casewise = args.casewise or build_casewise()
    benchmark = Scale(casewise, os.environ.get("PICT") or None, seconds=args.seconds)
    for part in args.only:
        getattr(benchmark, part)()
    return benchmark.finish()


if __name__ == "__main__":
    sys.exit(main())
