"""The subjects, and what a mutation tool is given and gives back."""

import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from os import environ
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
EXAMPLES = ROOT / "examples"
WORK = ROOT / "target" / "mutation"


@dataclass(frozen=True)
class Subject:
    """The paths are inside the subject's example project."""

    name: str
    project: str
    source: str
    tests: str

    @property
    def spec(self) -> Path:
        return EXAMPLES / f"{self.name}.json"

    @property
    def folder(self) -> Path:
        return EXAMPLES / self.project


@dataclass(frozen=True)
class Suite:
    """Emitted tests, of which only the cases with these hashes count."""

    name: str
    code: str
    hashes: frozenset[str]

    def has(self, test_name: str) -> bool:
        return any(each in test_name for each in self.hashes)


@dataclass(frozen=True)
class Mutant:
    """The changed lines as the tool left them, and the suites that noticed."""

    code: str
    killed_by: frozenset[str]


SUBJECTS = [
    Subject("shipping-tariff", "rust", "src/shipping.rs", "tests/specs/shipping.rs"),
    Subject("personal-loan", "rust", "src/loan.rs", "tests/specs/loan.rs"),
    Subject("hotel-booking", "vitest", "src/booking.ts", "src/booking.test.ts"),
    Subject("sign-up", "vitest", "src/sign-up.ts", "src/sign-up.test.ts"),
    Subject("income-tax", "pytest", "shop/tax.py", "tests/test_tax.py"),
    Subject("car-rental", "pytest", "shop/rental.py", "tests/test_rental.py"),
]


def run(
    *command: str | Path,
    folder: Path = ROOT,
    variables: Mapping[str, str] | None = None,
    allowed: tuple[int, ...] = (0,),
) -> str:
    """The command's standard output. Exits with all its output if it fails."""
    result = subprocess.run(
        command,
        cwd=folder,
        env={**environ, **(variables or {})},
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode not in allowed:
        line = " ".join(map(str, command))
        sys.exit(f"{line} failed in {folder}:\n{result.stdout}{result.stderr}")
    return result.stdout


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def added_lines(diff: str) -> str:
    """What a unified diff adds, on one line."""
    lines = diff.splitlines()
    added = (each[1:] for each in lines if each[:1] == "+" and each[:3] != "+++")
    return " ".join(" ".join(added).split())
