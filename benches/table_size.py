"""Time and memory for `audit` and `--extend` on the largest tables, in their worst shapes.

Usage: python benches/table_size.py CASEWISE_BINARY [MEBIBYTES [SHAPE...]], on Linux.
Every run has its address space capped at 1 GB.
"""

import itertools
import json
import random
import resource
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

LIMIT_MEBIBYTES = 100
CAP_BYTES = 1_000_000_000
LETTERS = list(string.ascii_letters)


@dataclass(frozen=True)
class Shape:
    """A table, and a spec whose columns `c0`, `c1` and so on each have these values."""

    columns: int
    values: object
    head: str
    rows: Iterable[str]
    tail: str = ""
    extends: bool = False


def header(columns: int) -> str:
    return ",".join(f"c{at}" for at in range(columns)) + "\n"


def random_rows(columns: int, values: list[str]) -> Iterator[str]:
    chance = random.Random(1)
    while True:
        yield ",".join(chance.choices(values, k=columns)) + "\n"


def numbered(template: str) -> Iterator[str]:
    return (template.replace("N", str(number)) for number in itertools.count())


def shapes() -> dict[str, Shape]:
    repeat, few, many = itertools.repeat, ["a", "b"], LETTERS[:30]
    long = numbered("N" + "x" * 660 + "\n")
    kept = itertools.islice(random_rows(10, LETTERS[:6]), 100_000)
    return {
        "short": Shape(1, few, header(1), repeat("a\n")),
        "broken": Shape(1, few, header(1), numbered("xN\n")),
        "unreadable": Shape(1, few, header(1), repeat("a,b,c,d\n")),
        "distinct": Shape(6, many, header(6), random_rows(6, many)),
        "wide": Shape(2000, LETTERS[:8], header(2000), random_rows(2000, LETTERS[:8])),
        "one-row": Shape(1, few, header(1), repeat("a," * 1000)),
        "markdown": Shape(1, few, "|c0|\n|-|\n", numbered("|xN|\n")),
        "json": Shape(1, few, "[", numbered('{"c0":N},'), "]"),
        "one-json-row": Shape(1, few, '[{"c0":[', repeat("1," * 1000), "]}]"),
        "extend-many": Shape(10, LETTERS[:6], header(10), kept, extends=True),
        "extend-long": Shape(
            1, {"minLength": 1}, header(1), itertools.islice(long, 100_000), "", True
        ),
        "extend-repeats": Shape(
            10, few, header(10), random_rows(10, few), extends=True
        ),
    }


def write_files(shape: Shape, folder: Path, size: int) -> None:
    columns = [
        {"name": f"c{at}", "values": shape.values} for at in range(shape.columns)
    ]
    spec = {"name": "Large", "strength": 2, "columns": columns}
    (folder / "spec.json").write_text(json.dumps(spec))
    with (folder / "table").open("w") as table:
        room = size - table.write(shape.head) - len(shape.tail)
        for row in shape.rows:
            if len(row) > room:
                break
            room -= table.write(row)
        table.write(shape.tail)


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))


def run(casewise: Path, name: str, shape: Shape, size: int) -> bool:
    """Prints a row of figures, and tells whether the command ended by itself."""
    arguments = ["audit", "spec.json", "table"]
    if shape.extends:
        arguments = ["generate", "spec.json", "--extend", "table", "-o", "all.csv"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_files(shape, folder, size)
        start = time.perf_counter()
        result = subprocess.run(
            ["time", "-q", "-f", "%M", "-o", "memory", str(casewise), *arguments],
            cwd=folder,
            capture_output=True,
            text=True,
            check=False,
            preexec_fn=cap_memory,
        )
        seconds = time.perf_counter() - start
        megabytes = int((folder / "memory").read_text()) * 1024 / 1e6
        mebibytes = (folder / "table").stat().st_size / 2**20
    answer = (result.stdout or result.stderr).partition("\n")[0][:80]
    figures = f"{mebibytes:.0f} MiB | {seconds:.0f} s | {megabytes:.0f} MB"
    print(f"| {name} | {figures} | {answer} |", flush=True)
    return result.returncode in (0, 1, 2)


def main() -> None:
    casewise = Path(sys.argv[1]).resolve()
    size = (int(sys.argv[2]) if len(sys.argv) > 2 else LIMIT_MEBIBYTES) << 20
    known = shapes()
    print("| Shape | Size | Time | Peak memory | First line |\n|---|---|---|---|---|")
    ended = [run(casewise, name, known[name], size) for name in sys.argv[3:] or known]
    if not all(ended):
        sys.exit("a run was aborted")


if __name__ == "__main__":
    main()
