"""Times whole runs of a `dist` build, the macro in a debug build, and refusals.

Needs GNU time, for peak memory. Set PICT to a PICT program to time it too.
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
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import ROOT, SHARED, Command, build_casewise
from speed_specs import (
    GROWING,
    Json,
    chain,
    comparisons,
    fives,
    past_limits,
    uniform,
    uniform_pict,
)

WORK = ROOT / "target" / "speed"
BAD_INPUT = 2


@dataclass(frozen=True)
class Time:
    wall: float
    cpu: float | None


@dataclass(frozen=True)
class Row:
    name: str
    time: Time
    megabytes: float | None = None
    cases: int | None = None
    most_seconds: float | None = None
    most_megabytes: float | None = None

    def is_missed(self) -> bool:
        limits = [
            (self.time.wall, self.most_seconds),
            (self.megabytes, self.most_megabytes),
        ]
        return any(found and most and found >= most for found, most in limits)

    def __str__(self) -> str:
        targets = [
            f"{self.most_seconds * 1000:,.0f} ms" if self.most_seconds else "",
            f"{self.most_megabytes} MB" if self.most_megabytes else "",
            "**missed**" if self.is_missed() else "",
        ]
        cells = [
            self.name,
            "" if self.cases is None else str(self.cases),
            f"{self.time.wall * 1000:,.1f}",
            "" if self.time.cpu is None else f"{self.time.cpu * 1000:,.1f}",
            "" if self.megabytes is None else f"{self.megabytes:.1f}",
            ", ".join(filter(None, targets)),
        ]
        return f"| {' | '.join(cells)} |"


def run(command: Command, exit_code: int = 0) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != exit_code:
        line = " ".join(map(str, command))
        sys.exit(f"{line} exited with {result.returncode}:\n{result.stderr}")
    return result


def time_of(action: Callable[[], object]) -> Time:
    """The median of up to 21 runs: at least 3, then as many as fit in 2 seconds."""

    def cpu_so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    walls: list[float] = []
    cpus: list[float] = []
    while len(walls) < 3 or (len(walls) < 21 and sum(walls) < 2):
        wall, cpu = time.perf_counter(), cpu_so_far()
        action()
        walls.append(time.perf_counter() - wall)
        cpus.append(cpu_so_far() - cpu)
    return Time(statistics.median(walls), statistics.median(cpus))


def one_run(command: Command, exit_code: int = 0) -> tuple[Time, float]:
    """The time and the peak megabytes. A child of Python would report Python's own peak."""
    report = WORK / "memory"
    run(["time", "--quiet", "-f", "%e %U %S %M", "-o", report, *command], exit_code)
    wall, user, system, kibibytes = map(float, report.read_text().split())
    return Time(wall, user + system), kibibytes * 1024 / 1e6


def figures_of(command: Command, exit_code: int = 0) -> tuple[Time, float]:
    _, megabytes = one_run(command, exit_code)
    return time_of(lambda: run(command, exit_code)), megabytes


def save(name: str, content: Json | str) -> Path:
    path = WORK / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def count_cases(casewise: Path, spec: Path) -> int:
    output = run([casewise, "generate", spec, "-f", "json"]).stdout
    return len(json.loads(output)["cases"])


def examples(casewise: Path) -> Iterator[Row]:
    """Each example, in the format of the first tests that its README writes from it."""
    lines = (ROOT / "examples/README.md").read_text().splitlines()
    commands = [line.split() for line in lines if line.startswith("casewise generate ")]
    formats = {words[2]: words[4].split("/")[0] for words in reversed(commands)}
    for name, language in sorted(formats.items()):
        spec = ROOT / "examples" / name
        figures = figures_of([casewise, "generate", spec, "-f", language])
        yield Row(spec.stem, *figures, count_cases(casewise, spec), 0.010)


def large(casewise: Path) -> Iterator[Row]:
    wide, name = save("wide.json", uniform(100, 7)), "100 columns of 7 values"
    figures = figures_of([casewise, "generate", wide, "-f", "tsv"])
    yield Row(name, *figures, count_cases(casewise, wide), 1, 100)
    if pict := os.environ.get("PICT"):
        command: Command = [pict, save("wide.txt", uniform_pict(100, 7))]
        cases = len(run(command).stdout.splitlines()) - 1
        yield Row(f"{name}, by PICT", *figures_of(command), cases)
    rated = save("rated.json", comparisons())
    figures = figures_of([casewise, "generate", rated, "-f", "pytest"])
    yield Row("20 columns, 50 comparisons", *figures, count_cases(casewise, rated), 1)


def solver(casewise: Path) -> Iterator[Row]:
    """Specs whose arithmetic has many pieces. Those with 200 columns or outcomes get 3 s."""
    for spec in sorted((SHARED / "faults/solver").glob("*.json")):
        parts = json.loads(spec.read_text())
        is_large = max(len(parts["columns"]), len(parts.get("outcomes", []))) >= 200
        figures = figures_of([casewise, "generate", spec, "-f", "json"])
        cases = count_cases(casewise, spec)
        yield Row(spec.stem, *figures, cases, 3 if is_large else 1, 100)


def growth(casewise: Path) -> Iterator[Row]:
    """At ten times the terms, time may grow as the cases times the spec's bytes do."""
    for make, terms in GROWING:
        seconds_for_each = 0.0
        for count in (terms, 10 * terms):
            spec = save("growing.json", make(count))
            taken, megabytes = figures_of([casewise, "generate", spec, "-f", "json"])
            cases = count_cases(casewise, spec)
            work = cases * spec.stat().st_size
            most = seconds_for_each * work or None
            name = f"Growing: {make.__name__.replace('_', ' ')}, {count} terms"
            yield Row(name, taken, megabytes, cases, most)
            seconds_for_each = taken.wall / work


def refusals(casewise: Path) -> Iterator[Row]:
    for name, spec, text in past_limits():
        command: Command = [casewise, "generate", save("refused.json", spec)]
        if text not in (message := run(command, BAD_INPUT).stderr).replace(",", ""):
            sys.exit(
                f"the refusal of {name} does not name the limit:\n{message[:2000]}"
            )
        yield Row(f"Refusing: {name}", *figures_of(command, BAD_INPUT), most_seconds=1)


def cancels(casewise: Path) -> Iterator[Row]:
    """The longest time from an MCP cancel to the end of the call, over several moments."""
    for name, spec in [
        ("reading", fives(400)),
        ("finding boundaries", chain(300)),
        ("searching", uniform(30, 6, effort="max")),
    ]:
        longest = max(time_to_cancel(casewise, spec, it) for it in (0.1, 0.4, 0.9, 1.5))
        yield Row(f"Cancelling while {name}", Time(longest, None), most_seconds=0.5)


def time_to_cancel(casewise: Path, spec: Json, delay: float) -> float:
    with subprocess.Popen(
        [casewise, "mcp", "--tools", "generator"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=os.environ | {"DEBUG": "1"},
        text=True,
    ) as server:

        def send(method: str, params: Json, **rest: int) -> None:
            message = {"jsonrpc": "2.0", "method": method, "params": params, **rest}
            print(json.dumps(message), file=server.stdin, flush=True)

        client = {"name": "speed", "version": "1"}
        hello: Json = {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": client,
        }
        send("initialize", hello, id=1)
        send("notifications/initialized", {})
        arguments = {"specification": spec}
        send("tools/call", {"name": "validate-spec", "arguments": arguments}, id=2)
        time.sleep(delay)
        start = time.perf_counter()
        send("notifications/cancelled", {"requestId": 2})
        if not any("validate-spec ended" in line for line in server.stderr or []):
            sys.exit("the server ended before the call did")
        return time.perf_counter() - start


def real_files(casewise: Path) -> Iterator[Row]:
    """The largest real document as one file, and the schemas whose paths are in SCHEMAS."""
    stripe = SHARED / "real-files/openapi/stripe.yaml"
    for output in ["test_stripe.py", "stripe.json"]:
        (WORK / output).unlink(missing_ok=True)
        command: Command = [casewise, "generate", stripe, "-o", WORK / output]
        yield Row(f"Stripe, as {output}", *one_run(command), None, 60, 1000)
        (WORK / output).unlink()
    for schema in map(Path, os.environ.get("SCHEMAS", "").split()):
        figures = one_run([casewise, "generate", schema, "-f", "json"])
        yield Row(schema.stem, *figures, count_cases(casewise, schema), 5, 500)


def macro(casewise: Path) -> Iterator[Row]:
    """A crate's tests are built with the attribute and without it, never incrementally."""
    manifest = save(
        "macro/Cargo.toml",
        '[workspace]\n[package]\nname = "timed"\nedition = "2024"\n'
        "[profile.dev.package.timed]\nincremental = false\n[dev-dependencies]\n"
        f"casewise-macros.path = {json.dumps(str(ROOT / 'spec-macros'))}\n",
    )
    shutil.copy(ROOT / "Cargo.lock", manifest.parent)
    parameters = ", ".join(f"c{at}: i64" for at in range(20))
    total = " + ".join(f"c{at}" for at in range(20))
    function = f"pub fn subject({parameters}) -> Option<i64> {{ Some({total}) }}"

    def build(attribute: str) -> None:
        save("macro/src/lib.rs", f"#[cfg(test)]\n{attribute}\n{function}\n")
        place: Command = ["--manifest-path", manifest, "--target-dir", ROOT / "target"]
        run(["cargo", "test", "--no-run", *place])

    build("")
    plain = time_of(lambda: build(""))
    for name, spec, most_seconds in [
        ("20 columns of 5 values", uniform(20, 5), 2),
        ("20 columns, 50 comparisons", comparisons(), 5),
    ]:
        cases = count_cases(casewise, save("macro/spec.json", spec))
        whole = time_of(lambda: build('#[casewise_macros::spec_tests("spec.json")]'))
        added = Time(whole.wall - plain.wall, (whole.cpu or 0) - (plain.cpu or 0))
        yield Row(f"The macro adds: {name}", added, None, cases, most_seconds)


def main() -> None:
    each = (examples, large, solver, growth, refusals, cancels, real_files, macro)
    parts = {part.__name__: part for part in each}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--casewise", type=Path, help="default: a new `dist` build")
    arguments = parser.parse_args()
    if not shutil.which("time"):
        sys.exit("GNU time is not installed: Debian's package is called `time`")
    casewise = (arguments.casewise or build_casewise()).resolve()
    WORK.mkdir(parents=True, exist_ok=True)

    print("| Run | Cases | Wall, ms | CPU, ms | Peak, MB | Target: under |")
    print("|---|--:|--:|--:|--:|---|")
    is_missed = False
    for name in arguments.only:
        for row in parts[name](casewise):
            print(row, flush=True)
            is_missed |= row.is_missed()
    sys.exit(1 if is_missed else 0)


if __name__ == "__main__":
    main()
