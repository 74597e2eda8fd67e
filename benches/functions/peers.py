"""The arguments that other generators find for a method of `Solution`, from its source alone."""

import ast
import contextlib
import copy
import importlib
import inspect
import os
import subprocess
import sys
import tempfile
import typing
from collections.abc import Callable
from pathlib import Path
from typing import Any

import hypothesis
import suites
from hypothesis import strategies

SEED = 1

Calls = list[list[Any]]


def hypothesis_inputs(file: Path, name: str, _seconds: int) -> Calls:
    """Its default of 100 examples, from the annotations."""
    method = getattr(suites.load(file.read_text())["Solution"](), name)
    hints = typing.get_type_hints(method)
    each = (
        strategies.from_type(hints[it]) for it in inspect.signature(method).parameters
    )
    calls: Calls = []

    @hypothesis.seed(SEED)
    @hypothesis.settings(database=None, deadline=None)
    @hypothesis.given(strategies.tuples(*each))
    def collect(arguments: tuple[Any, ...]) -> None:
        calls.append(copy.deepcopy(list(arguments)))

    collect()
    return calls


def run(command: list[str], folder: Path, seconds: int) -> str:
    """What it printed, even if it had to be stopped."""
    environment = {**os.environ, "PYNGUIN_DANGER_AWARE": "1", "PYTHONHASHSEED": "0"}
    try:
        return subprocess.run(
            [sys.executable, "-m", *command],
            cwd=folder,
            env=environment,
            capture_output=True,
            timeout=4 * seconds + 30,
            check=False,
        ).stdout.decode()
    except subprocess.TimeoutExpired as stopped:
        return (stopped.stdout or b"").decode()


def crosshair_inputs(file: Path, name: str, seconds: int) -> Calls:
    command = ["crosshair", "cover", f"{file.stem}.Solution.{name}"]
    printed = run(
        [*command, f"--per_condition_timeout={seconds}"], file.parent, seconds
    )
    calls = []
    for line in printed.splitlines():
        with contextlib.suppress(SyntaxError, ValueError, IndexError):
            call = ast.parse(line, mode="eval").body
            if isinstance(call, ast.Call):
                calls.append([ast.literal_eval(it) for it in call.args[1:]])
    return calls


def pynguin_inputs(file: Path, name: str, seconds: int) -> Calls:
    """Its tests are run with the method replaced by one that notes its arguments."""
    with tempfile.TemporaryDirectory() as folder:
        flags = {
            "project-path": file.parent,
            "module-name": file.stem,
            "output-path": folder,
            "maximum-search-time": seconds,
            "assertion-generation": "NONE",
            "seed": SEED,
        }
        command = [f"--{flag}={value}" for flag, value in flags.items()]
        run(["pynguin", *command], Path(folder), seconds)
        written = "\n".join(it.read_text() for it in Path(folder).glob("test_*.py"))
    sys.path.insert(0, str(file.parent))
    solution = importlib.import_module(file.stem).Solution
    signature = inspect.signature(getattr(solution, name))
    calls: Calls = []

    def note(*arguments: Any, **named: Any) -> None:
        calls.append(copy.deepcopy(list(signature.bind(*arguments, **named).args[1:])))

    setattr(solution, name, note)
    for key, test in suites.load(written).items():
        if key.startswith("test_"):
            # A test that expects an exception fails, now that the method raises none.
            with contextlib.suppress(BaseException):
                suites.call(test, [])
    return calls


ALL: dict[str, Callable[[Path, str, int], Calls]] = {
    "Hypothesis": hypothesis_inputs,
    "CrossHair": crosshair_inputs,
    "Pynguin": pynguin_inputs,
}
