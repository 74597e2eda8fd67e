"""The specs that explain.py uses, and the faults that it plants in them."""

import random
from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

Json = dict[str, Any]
Test = Callable[[Any], bool]

# A fault makes a case fail if each of some columns passes a test.
Fault = dict[str, Test]

ABSENT = object()
START = date(2024, 1, 1)


def fires(fault: Fault, inputs: Json) -> bool:
    return all(test(inputs.get(name, ABSENT)) for name, test in fault.items())


def is_given(value: object) -> bool:
    return value is not ABSENT and value is not None


def uniform_spec(columns: int, values: int) -> Json:
    listed = [f"v{at}" for at in range(values)]
    return {
        "name": "Uniform",
        "columns": [{"name": f"c{at}", "values": listed} for at in range(columns)],
    }


def mixed_spec(columns: int, rng: random.Random) -> Json:
    """Categories, booleans, numbers, dates and text. Some are optional, nullable or both."""
    kinds: list[Json] = [
        {"values": ["red", "green", "blue"]},
        {"values": ["north", "east", "south", "west", "centre"]},
        {"type": "boolean"},
        {"values": {"min": 1, "max": 50}},
        {"values": {"min": 0, "max": 23}},
        {"type": "date", "values": {"min": str(START), "max": "2024-12-31"}},
        {"values": {"minLength": 1, "maxLength": 12}},
    ]
    listed = []
    for at in range(columns):
        column = {"name": f"c{at}", "negatives": "none", **rng.choice(kinds)}
        if rng.random() < 0.4:
            keys = rng.choice([["optional"], ["nullable"], ["optional", "nullable"]])
            column |= dict.fromkeys(keys, True)
        listed.append(column)
    return {"name": "Mixed", "columns": listed}


def one_value(column: Json, rng: random.Random) -> Test:
    chosen = rng.choice(column.get("values", [False, True]))
    return lambda value: bool(value == chosen)


def any_class(column: Json, rng: random.Random) -> Test:
    """Presence, a set of a category's values, or one or both sides of a threshold."""
    if (column.get("optional") or column.get("nullable")) and rng.random() < 0.6:
        tests: list[Test] = [is_given, lambda value: not is_given(value)]
        if column.get("optional"):
            tests.append(lambda value: value is ABSENT)
        if column.get("nullable"):
            tests.append(lambda value: value is None)
        return rng.choice(tests)
    values = column.get("values")
    if isinstance(values, dict):
        return in_range(values, rng)
    if values and rng.random() < 0.3:
        chosen = rng.sample(values, 2)
        return lambda value: value in chosen
    return one_value(column, rng)


def in_range(limits: Json, rng: random.Random) -> Test:
    points: list[Any]
    if "minLength" in limits:
        points = list(range(limits["minLength"], limits["maxLength"] + 1))
    elif isinstance(limits["min"], str):
        points = [str(START + timedelta(days)) for days in range(366)]
    else:
        points = list(range(limits["min"], limits["max"] + 1))
    low, high = sorted(rng.sample(points[1:-1], 2))
    above, below = (rng.choice([low, high]), points[-1]), (points[0], low)
    low, high = rng.choice([above, above, below, below, (low, high)])

    def holds(value: Any) -> bool:
        if not is_given(value):
            return False
        return bool(low <= (len(value) if "minLength" in limits else value) <= high)

    return holds


def plant(
    spec: Json,
    cases: list[Json],
    sizes: list[int],
    condition: Callable[[Json, random.Random], Test],
    rng: random.Random,
) -> list[Fault]:
    """Faults in these numbers of columns. Each alone fails one of the cases, and some case passes."""
    while True:
        faults = [
            {it["name"]: condition(it, rng) for it in rng.sample(spec["columns"], size)}
            for size in sizes
        ]
        fired = [[fires(fault, case) for fault in faults] for case in cases]
        alone = {row.index(True) for row in fired if sum(row) == 1}
        if len(alone) == len(faults) and not all(map(any, fired)):
            return faults
