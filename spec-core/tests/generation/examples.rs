//! Worked examples: under `include`, in a table and in the lock.

use casewise::{Case, Error, Format, Options, Spec, Suite, Table};
use serde_json::{Value, json};

use crate::{read, spec_of, warnings};

fn spec(rest: Value) -> Value {
    let columns = json!([
        { "name": "kg", "type": "integer", "values": { "min": 1, "max": 9 } },
        { "name": "coupon", "values": ["half"], "optional": true },
    ]);
    spec_of(columns, rest)
}

fn tripling() -> Value {
    spec(json!({ "outcomes": [{ "formula": "kg * 3" }] }))
}

fn extend(spec: &Value, table: &str) -> Result<Suite, Error> {
    read(spec).extend(&Table::from_str(table).unwrap(), &Options::default())
}

/// The case with this weight and no coupon.
fn case(suite: &Suite, kg: i64) -> &Case {
    let inputs = format!(r#"{{"kg": {kg}}}"#).parse().unwrap();
    suite.cases().iter().find(|case| *case.inputs() == inputs).unwrap()
}

fn returns(suite: &Suite, kg: i64) -> Option<String> {
    case(suite, kg).returns().map(ToString::to_string)
}

#[test]
fn the_results_of_a_table_are_expected() {
    for table in [
        "kg,returns,error\n4,12.5,\n50,,too heavy\n",
        "KG;Returns;Error\n4;12,50;\n50;;too heavy\n",
        "kg | returns | error\n-|-|-\n4 | 12.5 |\n50 | | too heavy\n",
        r#"[{"kg": 4, "returns": 12.5}, {"kg": 50, "returns": null, "error": "too heavy"}]"#,
        r#"[{"inputs": {"kg": 4}, "returns": 12.5}, {"inputs": {"kg": 50}, "error": "too heavy"}]"#,
    ] {
        let suite = extend(&spec(json!({})), table).unwrap();
        assert!(case(&suite, 4).allows(&"12.5".parse().unwrap()), "{table}");
        assert!(!case(&suite, 4).allows(&"12".parse().unwrap()), "{table}");
        assert_eq!(case(&suite, 50).error(), Some("too heavy"));
        assert_eq!(warnings(&suite), [""; 0]);
    }
}

#[test]
fn a_result_is_json_or_as_people_type_it() {
    for (cell, value) in [
        ("TRUE", "true"),
        ("free", "\"free\""),
        ("007", "\"007\""),
        ("null", "null"),
        ("[1]", "[1]"),
    ] {
        let suite = extend(&spec(json!({})), &format!("kg,returns\n4,{cell}\n")).unwrap();
        assert_eq!(returns(&suite, 4).unwrap(), value);
    }
}

#[test]
fn include_takes_examples_beside_plain_cases() {
    let include = json!([
        { "kg": 3 },
        { "inputs": { "kg": 4 }, "returns": "b" },
        { "inputs": { "kg": 0 }, "error": "light" },
    ]);
    let suite = read(&spec(json!({ "include": include }))).generate(&Options::default()).unwrap();
    assert_eq!(returns(&suite, 4).unwrap(), "\"b\"");
    assert_eq!(case(&suite, 0).error(), Some("light"));
    assert!(!suite.lock().contains("examples"), "the spec keeps them");
}

#[test]
fn a_column_of_the_spec_wins_over_the_names() {
    let columns = json!([{ "name": "returns", "values": [1, 2] }, { "name": "inputs", "values": [{ "a": 1 }] }]);
    let spec = spec_of(columns, json!({ "include": [{ "inputs": { "a": 1 }, "returns": 2 }] }));
    let suite = extend(&spec, "returns,case_returns\n1,7\n").unwrap();
    let results: Vec<_> = suite.cases().iter().map(|it| it.returns()?.as_i64()).collect();
    assert_eq!(results, [Some(7), None]);
}

#[test]
fn a_contradiction_is_an_error_and_fails_an_audit() {
    for (table, complaint) in [
        ("kg,returns\n4,13\n", "returns 13, but the spec gives 12"),
        ("kg,returns\n50,150\n", "but the spec rejects its inputs"),
        ("kg,error\n4,too heavy\n", "but the spec allows its inputs"),
    ] {
        let error = extend(&tripling(), table).unwrap_err().to_string();
        assert!(error.contains("line 2") && error.contains(complaint), "{error}");
        let table = Table::from_str(table).unwrap();
        let report = read(&tripling()).audit(&table, &Options::default()).unwrap().to_string();
        assert!(report.contains("1 breaking the spec") && report.contains(complaint), "{report}");
    }
    let error = extend(&spec(json!({})), "kg,returns\n4,1\n4,2\n").unwrap_err().to_string();
    assert!(error.contains("returns 2, but line 2 of table gives 1"), "{error}");
    let mut spec = tripling();
    spec["include"] = json!([{ "inputs": { "kg": 4 }, "returns": 13 }]);
    assert!(
        read(&spec).generate(&Options::default()).unwrap_err().diagnostics()[0].place().is_some()
    );
}

#[test]
fn an_example_keeps_the_margin_of_an_outcome_and_adds_its_own_keys() {
    let outcomes = json!([{ "formula": { "total": "kg / 3" }, "tolerance": 0.01 }]);
    let table = r#"[{"kg": 4, "returns": {"total": 1.33, "unit": "EUR"}}]"#;
    let suite = extend(&spec(json!({ "outcomes": outcomes })), table).unwrap();
    let allows = |result: &str| case(&suite, 4).allows(&result.parse().unwrap());
    assert!(allows(r#"{"total": 1.3333, "unit": "EUR"}"#));
    assert!(!allows(r#"{"total": 1.3333, "unit": "USD"}"#));
}

#[test]
fn only_the_examples_in_a_written_table_outlast_the_specs_outcomes() {
    let partly = spec(json!({ "outcomes": [{ "when": "kg != 4", "formula": "kg * 3" }] }));
    let suite = extend(&partly, "kg,returns\n4,77\n").unwrap();
    for format in [Format::Csv, Format::Tsv, Format::Markdown, Format::Json] {
        let table = suite.emit(format).unwrap();
        let bare = extend(&spec(json!({})), &table).unwrap();
        let results: Vec<_> = bare.cases().iter().filter_map(|it| it.returns()?.as_i64()).collect();
        assert_eq!(results, [77], "{format}");
        for table in [table.clone(), table + "\n"] {
            let fives = json!([{ "when": "kg != 4", "returns": 5 }]);
            let changed = extend(&spec(json!({ "outcomes": fives })), &table).unwrap();
            let mut results = changed.cases().iter().filter_map(|it| it.returns()?.as_i64());
            assert!(results.all(|it| it == 5 || it == 77), "{format}");
            assert_eq!(returns(&changed, 4).unwrap(), "77");
        }
    }
}

#[test]
fn the_lock_keeps_examples_until_a_table_corrects_them() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fee.json");
    let save = |spec: Value| {
        std::fs::write(&path, spec.to_string()).unwrap();
        Spec::from_path(&path).unwrap()
    };
    let (plain, options) = (save(spec(json!({}))), Options::default());
    for result in ["11", "13"] {
        let table = Table::from_str(&format!("kg,returns\n4,{result}\n")).unwrap();
        let lock = plain.extend(&table, &options).unwrap().lock();
        std::fs::write(plain.lock_path().unwrap(), &lock).unwrap();
        let later = plain.generate(&options).unwrap();
        assert_eq!((returns(&later, 4).unwrap(), later.lock()), (result.into(), lock));
    }
    for changed in [tripling(), spec(json!({ "constraints": ["kg != 4"] }))] {
        let error = save(changed).generate(&options).unwrap_err().to_string();
        assert!(error.contains("the lock's `examples`"), "{error}");
    }
}

#[test]
fn what_no_case_keeps_is_named() {
    let suite = extend(&spec(json!({})), "id,kg,known\nT-1,4,rounds down\n").unwrap();
    assert_eq!(warnings(&suite).len(), 2, "{:?}", warnings(&suite));
}
