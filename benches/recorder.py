"""Times `pytest --mcp` beside plain pytest, and recording at two sizes.

Run it with a Python that has pytest. Set CASEWISE to a `dist` build, or one is built.
Exits with 1 if a target is missed.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from measure import ROOT, build_casewise

WORK = ROOT / "target" / "recorder"
TESTS_IN_A_FILE = 100
MOST_OVERHEAD = 1.05
MOST_GROWTH = 12

# The plugin's whole work for a number of tests, without the time that pytest takes to run them.
REPLAY = Path(__file__).with_name("recorder_replay.py")


@dataclass(frozen=True)
class Time:
    wall: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.cpu:.2f} s CPU)"


Job = Callable[[], Time]


def timed(work: Callable[[], object]) -> Time:
    """The CPU time is that of the child processes."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    wall_before, cpu_before = time.perf_counter(), cpu()
    work()
    return Time(time.perf_counter() - wall_before, cpu() - cpu_before)


def check_recorded(folder: Path, count: int) -> None:
    store = folder / ".casewise" / "runs.jsonl"
    command = [os.environ["CASEWISE"], "runs", "show", "--json", f"--store={store}"]
    run = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    if (run["status"], len(run["tests"])) != ("finished", count):
        sys.exit(f"{store} does not hold a finished run of {count} tests")
    shutil.rmtree(store.parent)


def write_project(count: int) -> Path:
    folder = WORK / str(count)
    folder.mkdir(parents=True)
    (folder / "pytest.ini").write_text("[pytest]\n")
    tests = "".join(f"def test_{at}(): pass\n" for at in range(TESTS_IN_A_FILE))
    for at in range(count // TESTS_IN_A_FILE):
        (folder / f"test_{at}.py").write_text(tests)
    return folder


def run_pytest(folder: Path, count: int, *, records: bool) -> Time:
    flags = ["-p", "casewise.plugin", "--mcp"] if records else []
    command = [sys.executable, "-m", "pytest", "-q", *flags]
    spent = timed(partial(subprocess.check_output, command, cwd=folder))
    if records:
        check_recorded(folder, count)
    return spent


def replay(count: int) -> Time:
    output = subprocess.check_output([sys.executable, REPLAY, str(count)], cwd=WORK)
    check_recorded(WORK, count)
    return Time(*json.loads(output))


def call_tools(count: int, *, is_hard: bool) -> None:
    """One call at a time. In a hard run, 1 test in 100 first fails with a 10 KB error."""
    command = [os.environ["CASEWISE"], "mcp", "--tools", "runs"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=WORK, stdin=pipe, stdout=pipe) as server:

        def ask(method: str, **params: object) -> None:
            assert server.stdin and server.stdout
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            server.stdin.write(json.dumps(request).encode() + b"\n")
            server.stdin.flush()
            reply = json.loads(server.stdout.readline())
            if "result" not in reply or reply["result"].get("isError"):
                sys.exit(f"{method} failed: {reply}")

        def record(tool: str, **arguments: object) -> None:
            ask("tools/call", name=f"record_{tool}", arguments=arguments)

        client = {"name": "benchmark", "version": "1"}
        ask(
            "initialize",
            protocolVersion="2025-06-18",
            capabilities={},
            clientInfo=client,
        )
        record("session_start", environment={"os": "Linux", "python_version": "3"})
        for at in range(count):
            outcome = partial(record, "test_outcome", nodeid=f"test_a.py::test_{at}")
            if is_hard and at % 100 == 0:
                outcome(outcome="failed", duration=0.001, error="x" * 10_000)
            outcome(outcome="passed", duration=0.001)
        totals = {"total_tests": count, "passed": count, "failed": 0, "skipped": 0}
        record("session_finish", summary={**totals, "exitstatus": 0})


def run_tools(count: int, *, is_hard: bool) -> Time:
    spent = timed(partial(call_tools, count, is_hard=is_hard))
    check_recorded(WORK, count)
    return spent


def compare(name: str, base: Job, other: Job, repeats: int, most: float) -> bool:
    """Prints a row of medians, from turns whose order alternates. Says whether it is in its target."""
    times: dict[Job, list[Time]] = {base: [], other: []}
    for turn in range(repeats):
        for job in (other, base) if turn % 2 else (base, other):
            times[job].append(job())
    first, second = (
        Time(
            statistics.median(spent.wall for spent in times[job]),
            statistics.median(spent.cpu for spent in times[job]),
        )
        for job in (base, other)
    )
    ratio = second.wall / first.wall
    ratios = f"{ratio:.3f} ({second.cpu / first.cpu:.3f} CPU)"
    target = f"{most}" if ratio <= most else f"{most} **missed**"
    print(f"| {name} | {first} | {second} | {ratios} | {target} |", flush=True)
    return ratio <= most


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=9, help="turns of plain pytest")
    repeats = parser.parse_args().repeats
    binary = os.environ.get("CASEWISE") or build_casewise()
    for name in ("CASEWISE_STORE", "CASEWISE_MEMORY_SERVER", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    # Other plugins would slow both sides, and so hide some of the cost.
    os.environ.update(
        CASEWISE=os.path.abspath(binary),
        PYTHONPATH=str(ROOT / "python"),
        PYTEST_DISABLE_PLUGIN_AUTOLOAD="1",
    )
    shutil.rmtree(WORK, ignore_errors=True)
    small, large = 10_000, 100_000
    pytest = partial(run_pytest, write_project(small), small)
    # The first run compiles the tests.
    pytest(records=True)

    print("| Comparison | First | Second | Ratio | Target |\n|---|---|---|---|---|")
    plain, recorded = partial(pytest, records=False), partial(pytest, records=True)
    name = "pytest, then `pytest --mcp`: 10,000 empty tests"
    met = [compare(name, plain, recorded, repeats, MOST_OVERHEAD)]
    ways: dict[str, Callable[[int], Time]] = {
        "The plugin": replay,
        "Tool calls": partial(run_tools, is_hard=False),
        "Tool calls, 1% long and replaced": partial(run_tools, is_hard=True),
    }
    for way, job in ways.items():
        name = f"{way}: 10,000, then 100,000 outcomes"
        sizes = partial(job, small), partial(job, large)
        met.append(compare(name, *sizes, max(1, repeats // 3), MOST_GROWTH))
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
