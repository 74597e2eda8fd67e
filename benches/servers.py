"""Times `casewise test` beside a plain script on the official TypeScript client.

Both start the same server and make the same calls. Needs `npm ci`, and Linux for peak memory.
Exits with 1 if a target is missed.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from measure import Command, build_casewise

SCRIPTS = Path(__file__).with_name("mcp_servers")
MOST_RATIO = 0.5
MOST_MEGABYTES = 100


@dataclass(frozen=True)
class Time:
    wall: float
    cpu: float


def write_suite(file: Path, count: int) -> None:
    def case(n: int) -> dict[str, object]:
        schema = {"const": {"sum": n + 1}}
        return {
            "id": f"add-{n}",
            "name": f"adds {n} and 1",
            "operation": {"type": "callTool", "tool": "add", "input": {"a": n, "b": 1}},
            "assertions": [
                {"type": "isError", "expected": False},
                {"type": "bodyMatchesSchema", "schema": schema},
            ],
        }

    cases = [case(n) for n in range(count)]
    suite = {"schemaVersion": 1, "id": "add", "name": "add", "cases": cases}
    file.write_text(json.dumps(suite))


def timed(command: Command) -> Time:
    """The CPU time includes the server's."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, before = time.perf_counter(), cpu()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return Time(time.perf_counter() - start, cpu() - before)


def median(times: list[Time]) -> Time:
    return Time(
        statistics.median(each.wall for each in times),
        statistics.median(each.cpu for each in times),
    )


def own_megabytes(command: Command) -> float:
    """The peak without the server's, which `time` would count.

    It is read once the report starts to arrive: the process then waits on the full pipe.
    """
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        process.stdout.read(1)
        status = Path(f"/proc/{process.pid}/status").read_text()
        process.stdout.read()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def compare(
    casewise: Path, server: str, count: int, repeats: int
) -> tuple[float, float]:
    """Prints a row. Gives the ratio of the times, and our peak memory."""
    with tempfile.TemporaryDirectory() as folder:
        suite = Path(folder, "suite.json")
        write_suite(suite, count)
        serve: Command = ["node", SCRIPTS / f"{server}.mjs"]
        ours: Command = [casewise, "test", suite, "--json", "--", *serve]
        plain: Command = ["node", SCRIPTS / "client.mjs", suite, *serve]
        pairs = [(timed(ours), timed(plain)) for _ in range(repeats)]
        megabytes = own_megabytes(ours)
    us, them = median([a for a, _ in pairs]), median([b for _, b in pairs])
    ratio = us.wall / them.wall
    print(
        f"| {server} | {count:,} | {us.wall * 1000:,.0f} | {them.wall * 1000:,.0f} "
        f"| {ratio:.2f} | {us.cpu / them.cpu:.2f} | {megabytes:.0f} |",
        flush=True,
    )
    return ratio, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--casewise", type=Path, help="default: a new `dist` build")
    casewise = parser.parse_args().casewise or build_casewise()
    print("| Server | Cases | Casewise, ms | Script, ms | Ratio | CPU ratio | Our MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    ratio, megabytes = compare(casewise, "bare", 1000, repeats=9)
    compare(casewise, "sdk", 1000, repeats=5)
    compare(casewise, "bare", 100_000, repeats=1)
    if ratio > MOST_RATIO or megabytes >= MOST_MEGABYTES:
        sys.exit(f"the first row misses a ratio of {MOST_RATIO} or {MOST_MEGABYTES} MB")


if __name__ == "__main__":
    main()
