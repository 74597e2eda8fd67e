"""What both benchmarks of functions share: making a suite, and calling Python code safely."""

import argparse
import contextlib
import copy
import io
import json
import math
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target" / "bench" / "functions"

# A call that takes longer counts as one that never ends.
PATIENCE = 0.5
MOST_BYTES = 2 << 30

# How a call ended: "returned" with its result, "raised" with a class, or "hung".
Ending = tuple[str, Any]


@dataclass(frozen=True)
class Suite:
    """The inputs of each case. A function that Casewise refuses has none."""

    cases: list[dict[str, Any]]
    columns: list[str]
    seconds: float

    def arguments(self) -> list[list[Any]]:
        return [[case[it] for it in self.columns if it in case] for case in self.cases]


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--casewise", type=Path, required=True, help="the binary")
    arguments.add_argument(
        "--half",
        choices=["tuning", "held-out"],
        default="held-out",
        help="tasks with even numbers were used for tuning, and odd ones were not",
    )
    return arguments


def is_in_half(number: int, half: str) -> bool:
    return number % 2 == (half == "held-out")


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def generate(casewise: Path, file: Path, source: str, function: str) -> Suite:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(source)
    command = [str(casewise), "generate", f"{file}:{function}", "-f", "json"]
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        print(f"{file.name}: {done.stderr.splitlines()[0]}", file=sys.stderr)
        return Suite([], [], seconds)
    cases = [case["inputs"] for case in json.loads(done.stdout)["cases"]]
    return Suite(cases, [it for it in max(cases, key=len) if it != "self"], seconds)


class Hung(BaseException):
    """It is no `Exception`, so that the code under test does not catch it."""


def guard_process() -> None:
    def give_up(*_: object) -> None:
        raise Hung

    signal.signal(signal.SIGVTALRM, give_up)
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, resource.RLIM_INFINITY))


def call(
    function: Callable[..., Any], arguments: list[Any], patience: float = PATIENCE
) -> Ending:
    """Needs `guard_process`."""
    given = copy.deepcopy(arguments)
    try:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, patience)
            with contextlib.redirect_stdout(io.StringIO()):
                return "returned", function(*given)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except (Hung, MemoryError):
        return "hung", None
    except Exception as error:  # noqa: BLE001
        return "raised", type(error).__name__


def is_same(one: Any, other: Any) -> bool:
    """Floats may differ by rounding errors."""
    if isinstance(one, (list, tuple)) and isinstance(other, (list, tuple)):
        return len(one) == len(other) and all(map(is_same, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, abs_tol=1e-6) or repr(one) == repr(other)
    return bool(one == other)


def load(source: str, file: str = "<subject>") -> dict[str, Any]:
    names: dict[str, Any] = {}
    exec(compile(source, file, "exec"), names)  # noqa: S102
    return names
