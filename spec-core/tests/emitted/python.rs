//! pytest, with ruff.

use casewise::{Format, Suite};
use serde_json::{Value, json};

use crate::project::{Project, tool};
use crate::trial::{
    AGE, AWKWARD, EXTREMES, FINE_STEP, FIVE, NO_EXTRA_KEY, OWN_EXTRA_KEY, RESULTS, Report,
    SHIPPING, Trial, assert_none, generate,
};

/// Writes a line of JSON for each result, and holds one trial's adapter.
const CONFTEST: &str = r#"
import json, pytest

def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        pytest_collectreport(report)

def pytest_collectreport(report):
    with open("report.jsonl", "a") as file:
        print(json.dumps([report.nodeid, report.failed, report.longreprtext]), file=file)

@pytest.fixture
def shared():
    return lambda inputs, case: {"ok": 18 <= inputs["age"] <= 120, "error": "bad age"}
"#;

const SHIPPING_FEE: &str = r#"
def shipping_fee(*, weight, zone, express):
    if weight < 1 or weight > 30:
        raise ValueError("bad weight")
    if zone not in ("home", "eu"):
        raise ValueError("bad zone")
    if express and weight > 10:
        raise ValueError("too heavy")
    return 0 if zone == "home" and weight <= 2 else 12 + weight * 1.1 if express else 4.9
"#;

/// Accepts just the inputs that the JSON format lists as valid.
const AWKWARD_SUBJECT: &str = r#"
import json
VALID = [json.dumps(case["inputs"]) for case in json.loads(bytes.fromhex("CASES"))["cases"] if case["valid"]]
def test_it(**inputs):
    if json.dumps(inputs) not in VALID:
        raise ValueError("unknown")
"#;

const RESULTS_SUBJECT: &str = r#"
import dataclasses, datetime, decimal, enum, pydantic
class Tier(enum.Enum):
    GOLD = "gold"
@dataclasses.dataclass(slots=True)
class Whole:
    total: float
    tier: Tier
class Part(pydantic.BaseModel):
    total: int = 5
    more: int = 1
def results(kind, price, serial):
    assert price == decimal.Decimal("0.1") and serial in (1, 9007199254740993)
    return {"money": price * 3, "big": 9007199254740993, "day": datetime.date(2024, 2, 29), "part": Part(),
            "whole": Whole(5.0, Tier.GOLD), "list": (1, 0.1 + 0.2), "nothing": None, "no": False}[kind]
"#;

fn age(name: &str, target: Value, body: &str) -> Trial {
    Trial::new(name, AGE, target, &format!("def fits(age): return 18 <= age <= 120\n{body}\n"))
}

fn trials() -> Vec<Trial> {
    let shipping = Trial::new("shipping", SHIPPING, json!({}), SHIPPING_FEE);
    let bug = shipping.broken("bug", "weight < 1", "weight < 0", "");
    let cases = generate(AWKWARD).emit(Format::Json).unwrap();
    let cases: String = cases.bytes().map(|byte| format!("{byte:02x}")).collect();
    let awkward = AWKWARD_SUBJECT.replace("CASES", &cases);
    let results = Trial::new("results", RESULTS, json!({}), RESULTS_SUBJECT);
    let coroutine = age(
        "coroutine",
        json!({ "arguments": "positional", "error": "MODULE.BadAge" }),
        "class BadAge(Exception): pass\nasync def age(x):\n  if not fits(x): raise BadAge('bad age')",
    );
    let predicate = age("predicate", json!({ "function": "fits", "rejects": false }), "");
    let nullable = age(
        "nullable",
        json!({ "rejects": null }),
        "def age(age): return 0 if fits(age) else None",
    );
    let carrier = age(
        "carrier",
        json!({ "rejects": { "field": "errors" } }),
        "def age(age): return {'errors': [] if fits(age) else ['bad age']}",
    );
    let adapter = age(
        "adapter",
        json!({ "adapter": "MODULE:run" }),
        "import pytest\n@pytest.fixture\ndef run(tmp_path):\n  def call(inputs, case):\n    \
         assert case['id'] and case['valid'] == fits(inputs['age'])\n    \
         return {'ok': 17 < inputs['age'] < 121, 'error': 'bad age'}\n  return call",
    );
    let model = Trial::new(
        "model",
        &AGE.replace("bad age", "than or equal"),
        json!({ "function": "Person.model_validate", "arguments": "object", "error": "pydantic.ValidationError" }),
        "import pydantic\nclass Person(pydantic.BaseModel):\n  age: int = pydantic.Field(ge=18, le=120)",
    );
    let required = Trial::new(
        "required",
        r#"{ "name": "Age", "columns": [{ "name": "age", "values": [1], "optional": false }] }"#,
        json!({}),
        "def age(age): pass",
    );
    let mut trials = vec![
        shipping.broken("accepts_all", "raise ", "", "weight 31 is above the maximum 30"),
        shipping.broken("crashes", "raise ValueError(\"bad zone\")", "{}[zone]", "name the class"),
        shipping.broken("missing", "shipping_fee", "other", "ImportError"),
        shipping.knowing("fixed", "weight == 0 and zone != 'EU'", Some("XPASS(strict)")),
        bug.knowing("known", "weight == 0 and zone != 'EU'", None),
        Trial::new("awkward", AWKWARD, json!({ "function": "test_it" }), &awkward),
        age("shared", json!({ "adapter": "conftest:shared" }), ""),
        results.broken("money", "price * 3", "0.1 * 3", "must return 0.3"),
        results.broken(
            "big",
            "\"big\": 9007199254740993",
            "\"big\": 9007199254740993.0",
            "must return",
        ),
        results.broken("day", "2, 29", "2, 28", "must return"),
        results.broken("extra_key", "tier: Tier", "tier: Tier\n    more: int = 1", "must return"),
        results.broken("part", "int = 5", "int = 6", "must return"),
        results.broken("list", "(1, 0.1", "(True, 0.1", "must return"),
        results.broken("no", "False", "0", "must return False"),
        coroutine.broken("returns", "raise", "return", "must be rejected"),
        coroutine.broken("other_class", "raise BadAge", "raise ValueError", "must raise BadAge"),
        predicate.broken("silent", "return 18", "18", "no answer"),
        predicate.broken("empty", "<= 120", "<= 120 and ''", "gave '', which is no answer"),
        nullable.broken("raises", "else None", "else int('x')", "ValueError"),
        carrier.broken("text", "bad age", "no", "must be rejected with"),
        adapter.broken("wrong", "< 121", "< 122", "must be rejected"),
        adapter.broken("missing", "@pytest.fixture", "", "fixture 'adapter' not found"),
        model.broken("min", "ge=18", "ge=17", "must be rejected"),
        required.broken("default", "(age)", "(age=1)", "must be rejected"),
        required.broken("crashes", "(age): pass", "(age=None): age + 1", "crashed"),
    ];
    trials.extend([results, coroutine, predicate, nullable, carrier, adapter, model, required]);
    trials.extend(shipping.with_shipping_faults());
    trials.extend(trials_of_inputs());
    trials.extend(trials_of_errors());
    trials
}

fn trials_of_inputs() -> Vec<Trial> {
    let positional = || json!({ "arguments": "positional" });
    let extremes = Trial::new(
        "extremes",
        EXTREMES,
        json!({}),
        "def extremes(x, n):\n  if x != x: raise ValueError('no number')\n  return {'x': x * 1.0, 'n': n}",
    );
    let fine_step = Trial::new(
        "fine_step",
        &FINE_STEP.replace("MAX", "1e15"),
        json!({ "rejects": false }),
        "def price(x): return 0.01 <= x <= 1e15",
    );
    let five = Trial::new(
        "five",
        FIVE,
        json!({ "function": "f", "rejects": null }),
        "def f(**_): return 1",
    );
    let middle = r#"{ "name": "Pair", "strength": 1, "columns": [
        { "name": "a", "values": [1], "nullable": true, "optional": false }, { "name": "b", "values": [2] }] }"#;
    vec![
        extremes.broken("nan", "x != x", "isinstance(x, str)", "must be rejected"),
        extremes.broken("zero", "x * 1.0", "x + 0.0", "must return"),
        extremes.broken("wide", "'n': n", "'n': float(n)", "must return"),
        fine_step.broken("open", " <= 1e15", "", "must be rejected"),
        five.broken("inputs", "return 1", "1 / 0", "'last': 9}"),
        five.broken("spec", "return 1", "pass", "spec: \"Five & more\""),
        Trial::new("own_key", OWN_EXTRA_KEY, positional(), "def second(a, key='none'): return key"),
        Trial::new("no_key", NO_EXTRA_KEY, positional(), "def age(age): return age").skipping(1),
        Trial::new("middle", middle, positional(), "def pair(a, b): pass").skipping(1),
        extremes,
        fine_step,
    ]
}

fn trials_of_errors() -> Vec<Trial> {
    let root = Trial::new(
        "root",
        r#"{ "name": "Root", "columns": [{ "name": "x", "type": "decimal", "values": { "valid": [4], "invalid": [0, -1] } }] }"#,
        json!({}),
        "import math\ndef root(x):\n  if x <= 0: raise ValueError('small')\n  return math.sqrt(1 / x)",
    );
    vec![
        root.broken("zero", "x <= 0", "x < 0", "crashed with DivisionByZero"),
        root.broken("negative", "x <= 0", "x == 0", "crashed with ValueError"),
        root,
    ]
}

#[test]
fn pytest_tells_right_subjects_from_wrong_ones() {
    let project = Project::new("pytest");
    project.write("conftest.py", CONFTEST);
    project.write("pytest.ini", "[pytest]\nfilterwarnings = error\naddopts = -p no:asyncio\n");
    let emit = |trial: Trial| {
        let suite = trial.suite("pytest", &trial.name);
        project.write(&format!("{}.py", trial.name), &trial.subject);
        project.write(&format!("test_{}.py", trial.name), &suite.emit(Format::Pytest).unwrap());
        (trial, suite)
    };
    let trials: Vec<(Trial, Suite)> = trials().into_iter().map(emit).collect();

    project.run(tool("pytest"), &["-q", "--tb=short", "--continue-on-collection-errors"]);
    let lines = project.read("report.jsonl");
    let results: Vec<(String, bool, String)> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let file = |trial: &Trial| format!("test_{}.py", trial.name);
    assert_none(trials.iter().filter_map(|(trial, suite)| {
        let mut report = Report::default();
        for (name, has_failed, text) in
            results.iter().filter(|each| each.0.starts_with(&file(trial)))
        {
            match has_failed {
                // The traceback shows the test's source, which holds every message.
                true if text.contains("\nE ") => {
                    report
                        .failures
                        .push(text.lines().filter(|line| line.starts_with("E ")).collect());
                }
                true => report.failures.push(text.clone()),
                false if text.contains("Skipped: ") => report.skipped.push(name.clone()),
                false => report.passed.push(name.clone()),
            }
        }
        trial.judge(suite, &report)
    }));

    let files: Vec<String> = trials.iter().map(|(trial, _)| file(trial)).collect();
    let files: Vec<&str> = files.iter().map(String::as_str).collect();
    let stricter = "--extend-select=E4,E7,F,W,I,B,UP,SIM,PLE";
    project.succeed(tool("ruff"), &[&["check", "--isolated", stricter], &files[..]].concat());
    project.succeed(tool("ruff"), &[&["format", "--isolated", "--diff"], &files[..]].concat());
}
