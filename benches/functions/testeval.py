"""The branches that the cases of TestEval's functions reach, and the mutants that they kill.

Each tool sees only the solution's source. Its inputs are run on the original and on the same
mutants, and a mutant is killed if any result or exception differs. A call on which the original
does not end is left out, and counted.
"""

import ast
import copy
import random
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import coverage
import peers
import suites
from suites import WORK

SEED = 1
MOST_MUTANTS = 20

SWAPS: dict[type, type] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.FloorDiv: ast.Mult,
    ast.Mod: ast.FloorDiv,
    ast.And: ast.Or,
    ast.Or: ast.And,
}


@dataclass(frozen=True)
class Score:
    cases: int
    hung: int
    branches: int
    reached: int
    mutants: int
    killed: int


def mutate(node: ast.AST) -> bool:
    """Swaps an operator, or changes a number or a boolean, if the node has one."""
    if isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPS:
        node.ops[0] = SWAPS[type(node.ops[0])]()
    elif (
        isinstance(node, (ast.BinOp, ast.BoolOp, ast.AugAssign))
        and type(node.op) in SWAPS
    ):
        node.op = SWAPS[type(node.op)]()
    elif isinstance(node, ast.Constant) and isinstance(node.value, int):
        node.value = not node.value if isinstance(node.value, bool) else node.value + 1
    else:
        return False
    return True


def mutants(source: str) -> Iterator[str]:
    tree = ast.parse(source)
    places = [
        at for at, node in enumerate(ast.walk(copy.deepcopy(tree))) if mutate(node)
    ]
    for at in random.Random(SEED).sample(places, min(len(places), MOST_MUTANTS)):
        changed = copy.deepcopy(tree)
        mutate(list(ast.walk(changed))[at])
        yield ast.unparse(changed)


def method(source: str, name: str, file: str = "<mutant>") -> Callable[..., Any]:
    solution = suites.load(source, file)["Solution"]

    def run(*arguments: Any) -> Any:
        # Some solutions answer by changing an argument.
        return getattr(solution(), name)(*arguments), arguments

    return run


def score(file: Path, name: str, calls: list[list[Any]], kills: bool) -> Score:
    source = file.read_text()
    original = method(source, name, str(file))
    endings = [(it, suites.call(original, it)) for it in calls]
    ended = [(it, ending) for it, ending in endings if ending[0] != "hung"]
    tracer = coverage.Coverage(data_file=None, branch=True, include=[str(file)])
    with tracer.collect():
        traced = method(source, name, str(file))
        for arguments, _ in ended:
            suites.call(traced, arguments, patience=10)
    exits = tracer.branch_stats(str(file)).values()
    changed = [method(it, name) for it in mutants(source)] if kills else []
    killed = sum(
        any(not suites.is_same(suites.call(it, given), end) for given, end in ended)
        for it in changed
    )
    total, reached = (sum(it[at] for it in exits) for at in (0, 1))
    return Score(
        len(calls), len(calls) - len(ended), total, reached, len(changed), killed
    )


def report(tool: str, scores: list[Score]) -> None:
    def share(part: int, whole: int) -> str:
        return f"{part} of {whole} ({part / max(whole, 1):.1%})"

    cells = [
        tool,
        len(scores),
        share(sum(it.reached for it in scores), sum(it.branches for it in scores)),
        share(sum(it.killed for it in scores), sum(it.mutants for it in scores)),
        statistics.median(it.cases for it in scores),
        f"{sum(it.hung for it in scores)} in {sum(it.hung > 0 for it in scores)}",
    ]
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main() -> None:
    parser = suites.parser(__doc__)
    parser.add_argument(
        "testeval", type=Path, help="a clone of LLM4SoftwareTesting/TestEval"
    )
    parser.add_argument(
        "--peers", type=int, default=0, help="functions to run the peers on"
    )
    parser.add_argument(
        "--seconds", type=int, default=20, help="each peer's time for one"
    )
    parser.add_argument("--no-mutants", action="store_true")
    parser.add_argument(
        "--each", action="store_true", help="print each function's score"
    )
    options = parser.parse_args()
    records = suites.read_lines(options.testeval / "data" / "leetcode-py.jsonl")
    tasks = {}
    for record in records:
        if suites.is_in_half(record["task_num"], options.half):
            tasks[WORK / "testeval" / f"task_{record['task_num']}.py"] = record
    suites.guard_process()
    own = {}
    for file, record in tasks.items():
        name = record["func_name"]
        source = record["python_solution"]
        suite = suites.generate(options.casewise, file, source, f"Solution.{name}")
        own[file] = score(file, name, suite.arguments(), not options.no_mutants)
        if options.each:
            print(file.stem, own[file], f"{suite.seconds:.2f} s")
    print("| Tool | Functions | Branches | Mutants killed | Median cases | Hung |")
    print("|---|---|---|---|---|---|")
    report("Casewise", list(own.values()))
    sample = random.Random(SEED).sample(list(tasks), options.peers)
    if sample:
        report("Casewise", [own[file] for file in sample])
    for tool, inputs_of in peers.ALL.items() if sample else []:
        scores = []
        for file in sample:
            name = tasks[file]["func_name"]
            scores.append(
                score(file, name, inputs_of(file, name, options.seconds), True)
            )
        report(tool, scores)


if __name__ == "__main__":
    main()
