"""Seeded properties of the cases, checked by brute force."""

import itertools
import json
import os
import random
import subprocess
from datetime import date, timedelta

import casewise as cw
import pytest
from chosen import chosen, chosen_with_invalid

pytestmark = pytest.mark.filterwarnings("ignore::casewise.CasewiseWarning")


def combinations(rows, strength):
    return {
        part for row in rows for part in itertools.combinations(row.items(), strength)
    }


def forbidding(names, forbidden):
    """A callable whose parameters are these names."""
    listed = ", ".join(names)
    return eval(
        f"lambda {listed}: ({listed},) not in forbidden", {"forbidden": forbidden}
    )


@pytest.mark.parametrize("seed", range(60))
def test_a_callable_loses_no_possible_pair_and_lets_nothing_forbidden_through(seed):
    draw = random.Random(seed)
    columns = {
        name: list(range(draw.randint(2, 4))) for name in "abcdef"[: draw.randint(3, 6)]
    }
    rows = [dict(zip(columns, row)) for row in itertools.product(*columns.values())]
    spared = draw.choice(rows)
    tests = []
    for _ in range(draw.randint(1, 4)):
        names = draw.sample(list(columns), draw.randint(1, len(columns)))
        parts = itertools.product(*(columns[name] for name in names))
        forbidden = {part for part in parts if draw.random() < 0.35}
        forbidden.discard(tuple(spared[name] for name in names))
        tests.append(forbidding(names, forbidden))
        rows = [row for row in rows if tuple(row[n] for n in names) not in forbidden]
    strength = draw.choice([2, 2, 3])

    cases = [case.inputs for case in chosen(columns, where=tests, strength=strength)]
    assert all(case in rows for case in cases)
    assert combinations(cases, strength) == combinations(rows, strength)


def test_a_callable_and_an_expression_hold_together_in_invalid_cases_too():
    cases = chosen_with_invalid(
        a=cw.integers(1, 9), b=cw.integers(1, 9), where=["a != 5", lambda a, b: a <= b]
    )
    assert all(5 != case.inputs["a"] <= case.inputs["b"] for case in cases)
    assert {case.valid for case in cases} == {True, False}


def a_column(draw):
    """A column, and the same in a spec."""
    low = draw.randint(-20, 20)
    high = low + draw.randint(0, 30)
    first, last = (date(2024, 2, 1) + timedelta(days) for days in (low, high))
    words = draw.sample(["a", "b", "", 1, 2.5, None, True, [1], {"k": 1}], 3)
    whole = {"type": "integer", "values": {"min": low, "max": high}}
    return draw.choice(
        [
            (cw.integers(low, high), whole),
            (cw.optional(cw.integers(low, high)), {**whole, "nullable": True}),
            (
                cw.floats(low - 0.25, high),
                {"type": "number", "values": {"min": low - 0.25, "max": high}},
            ),
            (
                cw.decimals(f"{low}.00", high),
                {"type": "decimal", "values": {"min": low, "max": high, "step": 0.01}},
            ),
            (
                cw.dates(first, last),
                {"type": "date", "values": {"min": str(first), "max": str(last)}},
            ),
            (cw.text(1, 4), {"values": {"minLength": 1, "maxLength": 4}}),
            (words, {"values": words}),
            (bool, {"type": "boolean"}),
            (
                cw.lists(cw.integers(low, high), max_size=2),
                {"values": {"items": whole, "maxItems": 2}},
            ),
            (
                cw.records(n=cw.integers(low, high), on=bool),
                {
                    "values": {
                        "columns": [
                            {"name": "n", **whole},
                            {"name": "on", "type": "boolean"},
                        ]
                    }
                },
            ),
        ]
    )


@pytest.mark.parametrize("seed", range(25))
def test_the_same_columns_give_the_ids_of_a_spec(seed, tmp_path):
    draw = random.Random(seed)
    drawn = {name: a_column(draw) for name in "abcde"[: draw.randint(1, 5)]}
    listed = [{"name": name, **written} for name, (_, written) in drawn.items()]
    spec = tmp_path / "spec.json"
    spec.write_text(json.dumps({"name": "It", "strength": 2, "columns": listed}))
    command = [os.environ["CASEWISE"], "generate", spec, "-f", "json"]
    expected = json.loads(subprocess.check_output(command))["cases"]

    columns = {name: column for name, (column, _) in drawn.items()}
    labels = [(case.id, case.valid) for case in chosen_with_invalid(columns)]
    assert labels == [(case["id"], case["valid"]) for case in expected]
    assert [case.id for case in chosen(columns)] == [i for i, valid in labels if valid]


def test_a_callable_also_holds_for_the_values_that_expressions_call_for():
    cases = chosen_with_invalid(
        a=cw.integers(0, 100),
        b=cw.integers(0, 100),
        rules="a + b <= 130",
        boundaries="a >= 33",
        where=lambda a, b: a % 2 == 0 and b % 2 == 0,
    )
    assert all(case.inputs["a"] % 2 == 0 == case.inputs["b"] % 2 for case in cases)
    assert {case.valid for case in cases} == {True, False}
