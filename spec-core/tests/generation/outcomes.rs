//! What expressions work out to, and what cases are told to expect.

use serde_json::json;

use crate::{generate, inputs, warnings};

#[test]
fn formulas_are_exact() {
    let columns = json!([
        { "name": "x", "values": [2.5] },
        { "name": "first-name", "values": ["Zoë"] },
        { "name": "day", "type": "date", "values": ["2024-02-28"] },
        { "name": "at", "type": "datetime", "values": ["2024-02-28T12:00:00+02:00"] },
    ]);
    for (formula, result) in [
        ("0.1 + 0.2", "0.3"),
        ("floor(1 / 3 * 3)", "1"),
        ("1 + 2 * 3 - -4", "11"),
        ("-7 % 3", "-1"),
        ("round(x) + round(-x) * 10", "-27"),
        ("round_even(x) + round_even(x + 1) * 10", "42"),
        ("round(1.005, 2)", "1.01"),
        ("round(1250, -2)", "1300"),
        ("ceil(-x) + abs(-x) + min(3, x, 4) + max(1, 2)", "5"),
        ("if x > 2 && !(x > 3) || false then 'in' else 'out'", r#""in""#),
        ("x in [2.5] and x + 1 not in [3, x]", "true"),
        (r#""Hi " + `first-name` + len(`first-name`)"#, r#""Hi Zoë3""#),
        (r"matches(`first-name`, '^\w+ë$')", "true"),
        ("day + 2", r#""2024-03-01""#),
        ("'2025-02-28' - day", "366"),
        ("max(day, '2024-03-05')", r#""2024-03-05""#),
        ("hours('2024-02-28T12:00:00Z' - at)", "2"),
        ("at + 0.5", r#""2024-02-29T00:00:00+02:00""#),
    ] {
        let suite = generate(columns.clone(), json!({ "outcomes": [{ "formula": formula }] }));
        assert_eq!(suite.cases()[0].returns().unwrap().to_string(), result, "{formula}");
    }
}

#[test]
fn a_rule_does_not_apply_to_an_absent_or_null_value_and_a_when_does_not_hold() {
    let columns = json!([{ "name": "n", "values": [1, 9], "optional": true, "nullable": true }]);
    let outcomes = json!([{ "when": "not (n < 5)", "returns": "large" }, { "when": "n == null", "returns": "null" }, { "when": "present(n)", "returns": "small" }, { "returns": "absent" }]);
    let suite = generate(columns, json!({ "rules": ["n > 5"], "outcomes": outcomes }));
    let mut results: Vec<String> = suite
        .cases()
        .iter()
        .map(|case| {
            format!("{} {:?}", case.inputs(), case.returns().and_then(|value| value.as_str()))
        })
        .collect();
    results.sort();
    assert_eq!(
        results,
        [
            r#"{"n": 1} None"#,
            r#"{"n": 9} Some("large")"#,
            r#"{"n": null} Some("null")"#,
            r#"{} Some("absent")"#
        ]
    );
}

#[test]
fn an_error_text_is_asserted_only_for_a_lone_fault() {
    let column = |name| json!({ "name": name, "values": { "valid": [1], "invalid": [0] }, "error": format!("bad {name}") });
    let suite = generate(json!([column("a"), column("b")]), json!({}));
    let errors: Vec<_> = suite.cases().iter().map(|case| case.error()).collect();
    assert_eq!(errors, [None, Some("bad b"), Some("bad a"), None]);
}

#[test]
fn known_bugs_mark_their_cases() {
    let suite = generate(
        json!([{ "name": "n", "values": { "min": 1, "max": 9 } }]),
        json!({ "known": [{ "when": "n >= 9", "reason": "off by one" }] }),
    );
    let known: Vec<_> = suite
        .cases()
        .iter()
        .filter(|case| case.known() == Some("off by one"))
        .map(inputs)
        .collect();
    assert_eq!(known, [json!({ "n": 9 }), json!({ "n": 10 })]);
}

#[test]
fn keys_may_mix_values_and_formulas() {
    let outcomes = json!([{ "contains": { "status": "ok" }, "formula": { "twice": "2 * n" } }]);
    let suite = generate(
        json!([{ "name": "n", "values": [4], "optional": true }]),
        json!({ "outcomes": outcomes }),
    );
    assert_eq!(suite.cases()[0].returns().unwrap().to_string(), r#"{"status": "ok", "twice": 8}"#);
    assert!(suite.cases()[1].returns().is_none());
    assert!(warnings(&suite)[0].starts_with("this formula reads an absent or null value"));
}

#[test]
fn a_known_bug_gets_a_case_or_a_warning() {
    let known =
        json!([{ "when": "n == 37", "reason": "found" }, { "when": "n == 777", "reason": "lost" }]);
    let suite = generate(
        json!([{ "name": "n", "values": { "min": 1, "max": 99 } }]),
        json!({ "known": known }),
    );
    assert_eq!(
        (inputs(&suite.cases()[0]), suite.cases()[0].known()),
        (json!({ "n": 37 }), Some("found"))
    );
    assert_eq!(warnings(&suite), ["no case matches this known bug"]);
}

#[test]
fn json_carries_the_whole_expectation() {
    let case_of = |outcome| {
        let columns = json!([{ "name": "n", "values": [3] }]);
        let suite = generate(columns, json!({ "outcomes": [outcome] }));
        let text = suite.emit(casewise::Format::Json).unwrap();
        serde_json::from_str::<serde_json::Value>(&text).unwrap()["cases"][0].clone()
    };
    let exact = case_of(json!({ "formula": "n * 2" }));
    assert_eq!((exact.get("tolerance"), exact.get("partial")), (None, None));
    assert_eq!(case_of(json!({ "returns": 1.5, "tolerance": 0.25 }))["tolerance"], 0.25);
    let keys = case_of(json!({ "contains": { "ok": true }, "formula": { "half": "n / 2" } }));
    assert_eq!(keys["returns"], json!({ "ok": true, "half": 1.5 }));
    assert_eq!(
        (&keys["tolerance"], &keys["partial"]),
        (&json!({ "ok": 0, "half": 1.5e-12 }), &json!(true))
    );
}
