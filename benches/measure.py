"""Runs a generator as a whole process, and checks the suite that it prints."""

import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path]

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
BENCHMARKS = SHARED / "benchmarks"
WORK = ROOT / "target" / "bench"
SUITE = WORK / "suite.tsv"


@dataclass(frozen=True)
class Run:
    rows: int
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Model:
    """A benchmark model at one strength, with what baselines.csv records for it."""

    name: str
    strength: int
    best_known: int
    pict_rows: int | None
    fastca_rows: int | None

    @property
    def path(self) -> Path:
        return BENCHMARKS / "pict" / f"{self.name}.txt"

    @property
    def casa(self) -> Path | None:
        """The CASA form, which only the 55 constrained models have."""
        path = BENCHMARKS / "casa" / f"{self.name}.model"
        return path if path.exists() else None


def read_models(strength: int) -> list[Model]:
    def size(cell: str) -> int | None:
        return int(cell) if cell.isdigit() else None

    with (BENCHMARKS / "baselines.csv").open(newline="") as file:
        return [
            Model(
                row["model"],
                strength,
                int(row["best_known"]),
                size(row["pict_rows"]),
                size(row["fastca_rows_10s"]),
            )
            for row in csv.DictReader(file)
            if row["strength"] == str(strength)
        ]


def build_casewise() -> Path:
    command = ["cargo", "build", "--profile", "dist", "--package", "casewise-cli"]
    subprocess.run([*command, "--target-dir", "target"], cwd=ROOT, check=True)
    return ROOT / "target" / "dist" / "casewise"


def measure(command: list[str | Path], repeats: int = 1) -> Run:
    """Leaves the output in SUITE. A run of more than a second is not repeated."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < 1:
        with SUITE.open("wb") as suite, tempfile.NamedTemporaryFile("r") as memory:
            # A child of Python would report Python's own peak as its least.
            timed: list[str | Path] = ["time", "-f", "%M", "-o", memory.name, *command]
            start = time.perf_counter()
            result = subprocess.run(
                timed, stdout=suite, stderr=subprocess.PIPE, check=False
            )
            times.append(time.perf_counter() - start)
            if result.returncode != 0:
                sys.exit(
                    f"{' '.join(map(str, command))} failed:\n{result.stderr.decode()}"
                )
            kibibytes = int(memory.read())
    rows = len(SUITE.read_bytes().splitlines()) - 1
    return Run(rows, statistics.median(times), kibibytes * 1024 / 1e6)


def check_suite(model: Path, strength: int) -> None:
    """Exits unless SUITE has only allowed rows, and every allowed combination."""
    checker = SHARED / "tools" / "check_cover.py"
    command: list[str | Path] = [
        sys.executable,
        checker,
        model,
        SUITE,
        f"--strength={strength}",
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(
            f"{model.name} at strength {strength}:\n{result.stdout}{result.stderr}"
        )


def enter_venv() -> None:
    """Restarts this script in a virtual environment with the checker's and the plot's packages."""
    venv = WORK / "venv"
    if Path(sys.prefix).resolve() == venv.resolve():
        return
    python = venv / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    requirements = Path(__file__).with_name("requirements.txt")
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r"]
    subprocess.run([python, *install, requirements], check=True)
    os.execv(python, [str(python), *sys.argv])
