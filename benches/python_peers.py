#!/usr/bin/env python3
"""Sizes of pairwise suites from `@cases` and three Python packages, and the pairs each loses.

pip install pytest allpairspy==2.5.1 covertable==3.2.0 coverwise==1.6.1
CASEWISE=target/release/casewise benches/python_peers.py

Each tool has its defaults. It exits 1 if Casewise loses a pair, or is larger than a complete suite.
"""

import importlib
import inspect
import itertools
import random
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))

import casewise

Row = dict[str, str]
Pair = tuple[tuple[str, str], tuple[str, str]]

# How many values each column has. Each shape is run as it is, and with constraints.
SIZES = [
    [2] * 4,
    [3] * 3,
    [3] * 4,
    [4, 3, 2],
    [2] * 10,
    [3] * 6,
    [4] * 5,
    [5] * 6,
    [5, 4, 3, 3, 2, 2],
    [6, 6, 4, 2, 2],
    [3] * 13,
    [2] * 20,
    [4] * 8,
    [7, 5, 5, 3, 3, 2, 2, 2],
    [10, 8, 4, 3, 2],
    [6] * 6,
    [5, 3, 3, 3, 3, 3, 3, 3, 3, 2, 2],
    [4, 4, 4, 3, 3, 3, 3, 2, 2, 2, 2, 2, 2, 2],
]


@dataclass(frozen=True)
class Shape:
    name: str
    columns: dict[str, list[str]]
    forbidden: list[Row]

    def allows(self, row: Row) -> bool:
        """The row may lack columns."""
        return not any(part.items() <= row.items() for part in self.forbidden)

    def can_complete(self, row: Row) -> bool:
        if not self.allows(row):
            return False
        unset = [name for part in self.forbidden for name in part if name not in row]
        return not unset or any(
            self.can_complete({**row, unset[0]: value})
            for value in self.columns[unset[0]]
        )

    def possible_pairs(self) -> set[Pair]:
        return {
            ((a, x), (b, y))
            for a, b in itertools.combinations(self.columns, 2)
            for x, y in itertools.product(self.columns[a], self.columns[b])
            if self.can_complete({a: x, b: y})
        }


def make_shape(sizes: list[int], is_constrained: bool) -> Shape:
    """With constraints, as many random pairs or triples are forbidden as there are columns."""
    name = " ".join(
        f"{size}^{len(list(same))}" for size, same in itertools.groupby(sizes)
    )
    columns = {
        f"c{at}": [f"v{n}" for n in range(size)] for at, size in enumerate(sizes)
    }
    shape = Shape(name, columns, [])
    draw = random.Random(name)
    while is_constrained and len(shape.forbidden) < len(sizes):
        names = draw.sample(list(columns), draw.choice([2, 2, 2, 3]))
        part = {each: draw.choice(columns[each]) for each in names}
        if part not in shape.forbidden:
            shape.forbidden.append(part)
            if not shape.can_complete({}):
                shape.forbidden.pop()
    return shape


def by_casewise(shape: Shape) -> list[Row]:
    def test(case: casewise.Case) -> None:
        pass

    where = [_forbidding(part) for part in shape.forbidden]
    decorated: Any = casewise.cases(shape.columns, where=where)(test)
    return [each.values[0].inputs for each in decorated.pytestmark[0].args[1][:]]


def _forbidding(part: Row) -> Callable[..., bool]:
    def allows(**row: str) -> bool:
        return row != part

    parameters = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in part
    ]
    vars(allows)["__signature__"] = inspect.Signature(parameters)
    return allows


def by_allpairspy(shape: Shape) -> list[Row]:
    rows = importlib.import_module("allpairspy").AllPairs(
        list(shape.columns.values()),
        filter_func=lambda row: shape.allows(dict(zip(shape.columns, row))),
    )
    return [dict(zip(shape.columns, row)) for row in rows]


def by_covertable(shape: Shape) -> list[Row]:
    constraints = [
        {
            "operator": "or",
            "conditions": [
                {"operator": "ne", "left": n, "value": v} for n, v in part.items()
            ],
        }
        for part in shape.forbidden
    ]
    make = importlib.import_module("covertable").make
    return list(make(shape.columns, constraints=constraints or None))


def by_coverwise(shape: Shape) -> list[Row]:
    constraints = [
        " OR ".join(f"{name} != {value}" for name, value in part.items())
        for part in shape.forbidden
    ]
    generate = importlib.import_module("coverwise").generate
    return list(generate(parameters=shape.columns, constraints=constraints)["tests"])


TOOLS = {
    "Casewise": by_casewise,
    "allpairspy": by_allpairspy,
    "covertable": by_covertable,
    "coverwise": by_coverwise,
}


@dataclass(frozen=True)
class Score:
    rows: int
    lost: int
    forbidden: int

    def is_complete(self) -> bool:
        return not self.lost and not self.forbidden

    def __str__(self) -> str:
        faults = {"lost": self.lost, "forbidden": self.forbidden}
        notes = ", ".join(f"{count} {what}" for what, count in faults.items() if count)
        return f"{self.rows} ({notes})" if notes else str(self.rows)


def score(shape: Shape, rows: list[Row]) -> Score:
    allowed = [row for row in rows if shape.allows(row)]
    covered = {
        pair
        for row in allowed
        for pair in itertools.combinations([(n, row[n]) for n in shape.columns], 2)
    }
    return Score(
        len(rows), len(shape.possible_pairs() - covered), len(rows) - len(allowed)
    )


def main() -> int:
    # Constraints may leave no room for a value, and the mark is known only inside pytest.
    warnings.simplefilter("ignore")
    shapes = [make_shape(sizes, flag) for flag in (False, True) for sizes in SIZES]
    print("| Values^columns | Constraints |", " | ".join(TOOLS), "|")
    print("|---|--:|" + "--:|" * len(TOOLS))
    table = []
    for shape in shapes:
        scores = [score(shape, tool(shape)) for tool in TOOLS.values()]
        table.append(scores)
        print(
            f"| {shape.name} | {len(shape.forbidden)} |",
            " | ".join(map(str, scores)),
            "|",
        )

    print(
        "\n| Tool | Cases | Pairs lost | Complete suites | Of those, larger than ours | Smaller |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    is_beaten = False
    for at, name in enumerate(TOOLS):
        gaps = [row[at].rows - row[0].rows for row in table if row[at].is_complete()]
        larger, smaller = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
        rows, lost = (
            sum(row[at].rows for row in table),
            sum(row[at].lost for row in table),
        )
        print(f"| {name} | {rows} | {lost} | {len(gaps)} | {larger} | {smaller} |")
        is_beaten |= smaller > 0
    return int(is_beaten or not all(row[0].is_complete() for row in table))


if __name__ == "__main__":
    sys.exit(main())
