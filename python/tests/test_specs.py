"""`@cases("spec.json")` and `case.check`."""

import json
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from chosen import chosen, chosen_with_invalid

ROOT = Path(__file__).resolve().parents[2]

FEE = {
    "name": "Fee",
    "columns": [
        {"name": "weight", "values": {"min": 1, "max": 3}, "error": "weight"},
        {"name": "gift-note", "values": ["hi"], "when": "weight == 3"},
    ],
    "outcomes": [{"formula": "weight / 3"}],
}


@pytest.fixture
def spec(tmp_path):
    def write(**keys):
        path = tmp_path / "spec.json"
        path.write_text(json.dumps({**FEE, **keys}))
        return path

    return write


@pytest.mark.parametrize(
    ("body", "outcomes"),
    [
        ("refuse(weight, 'bad weight'); case.check(weight / 3)", {"passed": 5}),
        ("refuse(weight, 'bad weight'); case.check(0.33)", {"passed": 2, "failed": 3}),
        ("refuse(weight, 'other'); case.check(weight / 3)", {"passed": 3, "failed": 2}),
        ("case.check(weight / 3)", {"passed": 3, "failed": 2}),
    ],
)
def test_outcomes_and_error_texts_are_checked(run, pytester, body, outcomes):
    folder = pytester.mkdir("tests")
    (folder / "fee.json").write_text(json.dumps(FEE))
    pytester.makepyfile(
        **{
            "tests/test_it": f"""
                import casewise as cw
                def refuse(weight, text):
                    if not 1 <= weight <= 3: raise ValueError(text)
                @cw.cases("fee.json", rejects=Exception)
                def test_it(weight, case): {body}
            """
        }
    )
    assert run(None).parseoutcomes() == outcomes


def test_a_known_bug_must_fail(run, spec):
    path = spec(known=[{"when": "weight >= 2", "reason": "not mended"}])
    source = f"""
        import casewise as cw
        @cw.cases({str(path)!r})
        def test_it(weight, case): assert weight != 2
    """
    run(source).assert_outcomes(passed=1, xfailed=1, failed=1)


def test_inputs_have_pythons_types(spec):
    line = {
        "values": {"columns": [{"name": "price", "type": "decimal", "values": [2]}]}
    }
    columns = [
        {
            "name": "day",
            "type": "date",
            "values": {"valid": ["2024-02-29"], "invalid": ["soon"]},
        },
        {"name": "share", "type": "number", "values": [0.5]},
        {"name": "count", "values": {"min": 1, "max": 1}},
        {"name": "lines", "values": {"items": line, "minItems": 1, "maxItems": 1}},
    ]
    path = spec(columns=columns, outcomes=[], strength=2)
    expected = {
        "day": date(2024, 2, 29),
        "share": 0.5,
        "count": 1,
        "lines": [{"price": Decimal(2)}],
    }
    assert repr([case.inputs for case in chosen(path)]) == repr([expected])
    assert "soon" in [case.inputs["day"] for case in chosen_with_invalid(path)]


@pytest.mark.filterwarnings("ignore::casewise.CasewiseWarning")
def test_options_add_to_the_spec(spec):
    cases = chosen(spec(), where=["weight != 1", lambda weight: weight != 2])
    assert [case.inputs for case in cases] == [{"weight": 3, "gift-note": "hi"}]


@dataclass
class Bill:
    total: object
    paid: bool = False


@pytest.mark.parametrize(
    ("outcome", "right", "wrong"),
    [
        ({"returns": 1}, [1, 1.0, Decimal(1)], [True, "1", 1.1, None]),
        ({"returns": 0.3}, [0.3, 0.1 + 0.2], [0.31, "0.3"]),
        ({"returns": 5, "tolerance": 0.5}, [4.5, 5.5], [5.6]),
        ({"returns": None}, [None], [0, False]),
        ({"returns": "NaN"}, [float("nan")], [0]),
        ({"returns": -0.0}, [-0.0], [0.0]),
        ({"returns": "2024-02-29"}, [date(2024, 2, 29)], [date(2024, 3, 1)]),
        ({"returns": [1, 0.3]}, [(1, 0.1 + 0.2)], [[1], ["1", 0.3]]),
        ({"returns": {"total": 2}}, [{"total": 2}], [Bill(2), {"total": "2"}]),
        ({"contains": {"total": 2}}, [Bill(2)], [Bill(3), Bill("2")]),
    ],
)
def test_check_compares_as_emitted_tests_do(spec, outcome, right, wrong):
    case = chosen(spec(outcomes=[outcome]))[0]
    for result in right:
        case.check(result)
    for result in wrong:
        with pytest.raises(AssertionError, match="must return"):
            case.check(result)


def test_a_spec_of_decimals_takes_their_digits(spec):
    columns = [{"name": "price", "type": "decimal", "values": [0.1]}]
    [case] = chosen(spec(columns=columns, outcomes=[{"formula": "price * 3"}]))
    case.check("0.30")
    with pytest.raises(AssertionError, match="must return 0.3,"):
        case.check(0.1 * 3)


def test_a_check_without_an_outcome_fails(spec):
    for case in (chosen(spec(outcomes=[]))[0], chosen(n=[1])[0]):
        assert not case.has_outcome
        with pytest.raises(AssertionError, match="nothing to check"):
            case.check(1)


@pytest.mark.parametrize("oracle", ["snapshot", "reference"])
def test_a_check_never_passes_for_an_oracle(spec, oracle):
    case = chosen(spec(outcomes=[{oracle: True}]))[0]
    assert case.has_outcome
    with pytest.raises(AssertionError, match=f"assert result == {oracle}"):
        case.check(1)


@pytest.mark.parametrize("name", ["calls.py", "results.py"])
def test_the_comparing_code_is_that_of_emitted_tests(name):
    copy = ROOT / "python/casewise/_support" / name
    original = ROOT / "spec-core/support/python" / name
    assert copy.read_bytes() == original.read_bytes(), f"cp {original} {copy}"
