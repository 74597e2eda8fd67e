"""How many of HumanEvalFix's bugs the cases of each faulty function tell from the correct one.

A case counts only if it meets HumanEval+'s preconditions and the correct function returns.
None of the benchmark's own tests is used.
"""

import gzip
import itertools
import json
import re
import statistics
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import suites
from suites import WORK, Ending

HERE = Path(__file__).parent
EXTENSIONS = {"python": "py", "js": "js", "rust": "rs"}
VARIANTS = ["canonical_solution", "buggy_solution"]


@dataclass(frozen=True)
class Task:
    number: int
    record: dict[str, Any]
    suite: suites.Suite

    def source(self, variant: str) -> str:
        return str(self.record["prompt"] + self.record[variant])

    @property
    def name(self) -> str:
        return name_in(self.record)


# How each of these calls ends in one variant of a task.
Runner = Callable[[Task, str, list[list[Any]]], list[Ending]]


def number_of(record: dict[str, Any]) -> int:
    return int(record["task_id"].split("/")[1])


def name_in(record: dict[str, Any]) -> str:
    """A few records' `entry_point` is not what their code calls the function."""
    return str(
        re.findall(r"\b(?:def|const|fn) +(\w+)", record["declaration"])[-1]
        if record["entry_point"]
        not in re.findall(r"\w+(?= *[(=<])", record["declaration"])
        else record["entry_point"]
    )


def precondition(record: dict[str, Any]) -> Callable[..., Any]:
    source = f"{record['prompt']}\n{record['contract']}\n    pass\n"
    function: Callable[..., Any] = suites.load(source)[record["entry_point"]]
    return function


def with_floats(value: Any) -> Any:
    if isinstance(value, list):
        return [with_floats(item) for item in value]
    return float(value) if type(value) is int else value


def is_allowed(check: Callable[..., Any], arguments: list[Any], language: str) -> bool:
    """Outside Python, a whole number may stand for a float."""
    known = arguments[: check.__code__.co_argcount]
    readings = [[it] if language == "python" else [it, with_floats(it)] for it in known]
    endings = (suites.call(check, list(it)) for it in itertools.product(*readings))
    return any(kind == "returned" for kind, _ in endings)


def run_python(task: Task, variant: str, calls: list[list[Any]]) -> list[Ending]:
    function = suites.load(task.source(variant))[task.name]
    return [suites.call(function, arguments) for arguments in calls]


def run_lines(command: list[str], calls: list[list[Any]], lead: str) -> list[Ending]:
    """The program answers each line with one, and exits when a call hangs."""
    endings: list[Ending] = []
    while len(endings) < len(calls):
        lines = lead + "".join(f"{json.dumps(it)}\n" for it in calls[len(endings) :])
        done = subprocess.run(
            command, input=lines, capture_output=True, text=True, check=False
        )
        answers = re.findall(r"^ENDING (.*)$", done.stdout, re.MULTILINE)
        endings += [tuple(json.loads(answer)) for answer in answers]
        if len(endings) < len(calls):
            endings.append(("hung", None))
    return endings


def run_js(task: Task, variant: str, calls: list[list[Any]]) -> list[Ending]:
    lead = json.dumps(f"{task.source(variant)}\n;{task.name}") + "\n"
    return run_lines(["node", str(HERE / "driver.mjs")], calls, lead)


def build_rust(tasks: list[Task]) -> Runner:
    """One program has both variants of every task that Casewise made cases for."""
    crate = WORK / "rust"
    (crate / "src").mkdir(parents=True, exist_ok=True)
    files = {"Cargo.toml": (HERE / "driver.toml").read_text()}
    modules = []
    for task, variant in itertools.product(tasks, VARIANTS):
        count = len(task.suite.columns)
        arguments = ", ".join(f"crate::read(&all[{at}])" for at in range(count))
        entry = (
            "pub fn run_case(all: &[serde_json::Value]) -> String "
            f'{{ format!("{{:?}}", {task.name}({arguments})) }}'
        )
        if count:
            modules.append(f"{variant}_{task.number}")
            files[f"src/{modules[-1]}.rs"] = f"{task.source(variant)}\n{entry}\n"
    driver = (HERE / "driver.rs").read_text()
    files["src/main.rs"] = f"{driver}\ntasks!({', '.join(modules)});\n"
    for name, text in files.items():
        if not (crate / name).exists() or (crate / name).read_text() != text:
            (crate / name).write_text(text)
    subprocess.run(["cargo", "build", "--quiet"], cwd=crate, check=True)
    program = str(crate / "target" / "debug" / "driver")
    return lambda task, variant, calls: run_lines(
        [program, f"{variant}_{task.number}"], calls, ""
    )


def is_found(task: Task, calls: list[list[Any]], run: Runner) -> bool:
    """A result that differs between two runs of the correct function tells nothing."""
    right, again = (run(task, VARIANTS[0], calls) for _ in range(2))
    steady = [
        at
        for at, ending in enumerate(right)
        if ending[0] == "returned" and suites.is_same(ending, again[at])
    ]
    batches = (steady[at : at + 8] for at in range(0, len(steady), 8))
    return any(
        not suites.is_same(
            run(task, VARIANTS[1], [calls[at] for at in batch]),
            [right[at] for at in batch],
        )
        for batch in batches
    )


def main() -> None:
    parser = suites.parser(__doc__)
    parser.add_argument(
        "octopack", type=Path, help="a clone of bigcode-project/octopack"
    )
    parser.add_argument("contracts", type=Path, help="HumanEvalPlus.jsonl.gz")
    parser.add_argument("--language", choices=list(EXTENSIONS), action="append")
    options = parser.parse_args()
    with gzip.open(options.contracts) as file:
        contracts = {number_of(it): it for it in map(json.loads, file)}
    suites.guard_process()
    print("| Language | Bugs | Found | Median cases | Median seconds | Missed |")
    print("|---|---|---|---|---|---|")
    for language in options.language or EXTENSIONS:
        folder = options.octopack / "evaluation/create/humaneval-x/data" / language
        tasks = []
        for record in suites.read_lines(folder / "data/humanevalpack.jsonl"):
            number = number_of(record)
            if suites.is_in_half(number, options.half):
                path = WORK / "sources" / f"task_{number}.{EXTENSIONS[language]}"
                source, name = record["prompt"] + record[VARIANTS[1]], name_in(record)
                suite = suites.generate(options.casewise, path, source, name)
                tasks.append(Task(number, record, suite))
        runners: dict[str, Runner] = {"python": run_python, "js": run_js}
        run = runners.get(language) or build_rust(tasks)
        missed = []
        for task in tasks:
            check = precondition(contracts[task.number])
            calls = [
                it for it in task.suite.arguments() if is_allowed(check, it, language)
            ]
            if not is_found(task, calls, run):
                missed.append(task.number)
        found = len(tasks) - len(missed)
        size = statistics.median(len(task.suite.cases) for task in tasks)
        seconds = statistics.median(task.suite.seconds for task in tasks)
        print(
            f"| {language} | {len(tasks)} | {found} ({found / len(tasks):.0%}) | {size} "
            f"| {seconds:.3f} | {' '.join(map(str, missed))} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
