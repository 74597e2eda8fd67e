"""Runs cargo-mutants, Stryker and mutmut on the examples, and prints what each suite kills.

Fails if a mutant survives the generated tests and is not in equivalent.toml, if an entry
there is no longer needed, or if a subject has too many cases.
"""

import argparse
import shutil
import sys
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cargo_mutants
import python_mutmut
import stryker
from subjects import HERE, ROOT, SUBJECTS, WORK, Mutant, Subject, run
from suites import suites_of

MOST_CASES = 150
SUITES = ["generated", "random", "columns"]
TOOLS = {
    "rust": cargo_mutants.mutate,
    "vitest": stryker.mutate,
    "pytest": python_mutmut.mutate,
}


@dataclass(frozen=True)
class Result:
    name: str
    cases: Counter[str]
    mutants: list[Mutant]
    # Why each listed mutant is equivalent, by its code.
    reasons: dict[str, str]

    def survivors(self) -> list[str]:
        return [each.code for each in self.mutants if "generated" not in each.killed_by]

    def problems(self) -> list[str]:
        survivors, listed = Counter(self.survivors()), Counter(list(self.reasons))
        problems = [f"survived: {code}" for code in survivors - listed]
        problems += [f"listed, but no survivor: {code}" for code in listed - survivors]
        for mutant in self.mutants:
            # Another mutant may read the same, so only a survivor's killers count.
            is_survivor = "generated" not in mutant.killed_by
            if mutant.code in listed and is_survivor and mutant.killed_by:
                problems.append(f"listed, but a baseline kills it: {mutant.code}")
        if self.cases["generated"] > MOST_CASES:
            problems.append(f"has more than {MOST_CASES} cases")
        return [f"{self.name}: {problem}" for problem in problems]


def measure(subject: Subject, casewise: Path, seed: int) -> Result:
    print(f"Mutating {subject.name}", file=sys.stderr)
    folder = WORK / subject.name
    shutil.rmtree(folder, ignore_errors=True)
    suites = suites_of(subject, casewise, folder / "suites", seed)
    mutants = TOOLS[subject.project](subject, suites, folder / "project")
    if not mutants:
        sys.exit(f"{subject.name}: the tool made no mutants")
    listed = tomllib.loads((HERE / "equivalent.toml").read_text()).get(subject.name, [])
    cases = Counter({suite.name: len(suite.hashes) for suite in suites})
    reasons = {entry["code"]: entry["reason"] for entry in listed}
    return Result(subject.name, cases, mutants, reasons)


def table_row(name: str, results: list[Result]) -> str:
    mutants = [mutant for result in results for mutant in result.mutants]
    equivalent = sum(len(result.reasons) for result in results)
    cells = [name, str(len(mutants)), str(equivalent)]
    for suite in SUITES:
        killed = sum(suite in mutant.killed_by for mutant in mutants)
        # Rounded down, so that 100% means all.
        percent = 100 * killed // (len(mutants) - equivalent)
        cases = sum(result.cases[suite] for result in results)
        cells.append(f"{killed} ({percent}%), {cases} cases")
    return f"| {' | '.join(cells)} |"


def build_casewise() -> Path:
    run("cargo", "build", "--profile=dist", "-p", "casewise-cli", "--target-dir=target")
    return ROOT / "target/dist/casewise"


def main() -> None:
    names = [subject.name for subject in SUBJECTS]
    parser = argparse.ArgumentParser("benches/mutation", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--seed", type=int, default=1, help="of the random cases")
    parser.add_argument("--casewise", type=Path, help="default: a new `dist` build")
    arguments = parser.parse_args()
    casewise = (arguments.casewise or build_casewise()).resolve()
    chosen = [subject for subject in SUBJECTS if subject.name in arguments.only]
    results = [measure(subject, casewise, arguments.seed) for subject in chosen]

    print("| Subject | Mutants | Equivalent | Generated | Random | Columns alone |")
    print("|---|---|---|---|---|---|")
    for result in results:
        print(table_row(result.name, [result]))
    print(table_row("All", results))
    for result in results:
        for code, reason in result.reasons.items():
            print(f"\n{result.name}: {code}\n  equivalent: {reason}")
    if problems := [problem for result in results for problem in result.problems()]:
        sys.exit("\n".join(["", *problems]))


if __name__ == "__main__":
    main()
