//! Strings, arrays, objects, derived columns and `when`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{generate, inputs_where, tested, warnings};

fn lengths(values: &[String]) -> BTreeSet<usize> {
    let length = |text: &String| match serde_json::from_str(text).unwrap() {
        Value::String(text) => text.chars().count(),
        other => other.as_array().unwrap().len(),
    };
    values.iter().map(length).collect()
}

#[test]
fn nothing_is_shorter_than_empty() {
    for column in [
        r#""values": {"minLength": 0, "maxLength": 2}"#,
        r#""values": {"minItems": 0, "maxItems": 2, "items": {"values": [1]}}"#,
    ] {
        let (valid, invalid) = tested(column);
        assert_eq!((lengths(&valid), lengths(&invalid)), ([0, 1, 2].into(), [3].into()));
    }
}

#[test]
fn a_string_that_is_too_long_still_matches_its_pattern() {
    let (_, invalid) = tested(r#""values": {"pattern": "^[a-z]+[0-9]$", "maxLength": 6}"#);
    let long: Vec<&str> =
        invalid.iter().map(|text| text.trim_matches('"')).filter(|text| text.len() > 6).collect();
    assert_eq!(long.len(), 1);
    assert!(
        long[0][..6].chars().all(|c| c.is_ascii_lowercase()) && long[0].ends_with(char::is_numeric)
    );
}

#[test]
fn a_long_string_has_a_short_id_and_reason() {
    let suite = generate(json!([{ "name": "text", "values": { "maxLength": 10000 } }]), json!({}));
    assert!(
        inputs_where(&suite, false)
            .iter()
            .any(|inputs| inputs["text"].as_str().unwrap().len() == 10_001)
    );
    assert!(suite.cases().iter().all(|case| case.id().len() < 60 && case.reason().len() < 120));
}

#[test]
fn a_huge_length_limit_is_left_untested_with_a_warning() {
    let suite = generate(
        json!([{ "name": "text", "values": { "minLength": 1, "maxLength": 5_000_000 } }]),
        json!({}),
    );
    assert_eq!(inputs_where(&suite, false), [json!({ "text": "" })]);
    assert_eq!(
        warnings(&suite),
        ["the length limit 5000000 is above 1048576, so it is not tested"]
    );
}

#[test]
fn an_invalid_array_has_one_thing_wrong() {
    let (valid, invalid) = tested(
        r#""values": {"minItems": 2, "maxItems": 3, "uniqueItems": true, "items": {"values": {"min": 1, "max": 9}}}"#,
    );
    assert_eq!(invalid[..3], ["[5]", "[5, 6, 7, 8]", "[5, 1, 5]"]);
    assert_eq!(invalid[3..], ["[5, 6, 0]", "[10, 5]", "[0, 6, 5]", "[5, 10]"]);
    for boundary in ["1", "2", "8", "9"] {
        assert!(valid.iter().any(|array| array.contains(boundary)));
    }
}

#[test]
fn an_array_is_not_made_too_long_with_a_duplicate() {
    let (_, invalid) =
        tested(r#""values": {"maxItems": 2, "uniqueItems": true, "items": {"type": "boolean"}}"#);
    assert_eq!(invalid, ["[true, true]"]);
}

#[test]
fn an_objects_fields_combine_like_columns() {
    let fields = json!([{ "name": "zip", "values": { "valid": ["1", "2"], "invalid": [""] } }, { "name": "box", "type": "boolean", "when": "zip == '2'" }]);
    let columns = json!([{ "name": "address", "optional": true, "nullable": false, "values": { "columns": fields } }, { "name": "n", "values": [7] }]);
    let suite = generate(columns, json!({ "rules": ["if address.box then n != 7"] }));
    let addresses = |is_valid| {
        inputs_where(&suite, is_valid)
            .iter()
            .map(|inputs| inputs.get("address").map_or("absent".into(), Value::to_string))
            .collect::<BTreeSet<_>>()
    };
    assert_eq!(
        addresses(true),
        ["absent", r#"{"zip":"1"}"#, r#"{"box":false,"zip":"2"}"#].map(String::from).into()
    );
    assert_eq!(
        addresses(false),
        ["null", r#"{"zip":""}"#, r#"{"box":true,"zip":"2"}"#].map(String::from).into()
    );
}

#[test]
fn a_derived_column_follows_its_formula_even_beside_a_fault() {
    let columns = json!([
        { "name": "total", "values": { "formula": "net + tax" } },
        { "name": "tax", "values": { "formula": "net / 4" } },
        { "name": "net", "values": { "min": 4, "max": 8, "step": 4, "invalid": ["four"] } },
    ]);
    let suite = generate(columns, json!({}));
    let totals = |is_valid| {
        Value::from_iter(
            inputs_where(&suite, is_valid)
                .iter()
                .map(|inputs| json!([inputs["net"], inputs["total"]])),
        )
    };
    assert_eq!(totals(true), json!([[4, 5], [8, 10]]));
    assert_eq!(totals(false), json!([[0, 0], [12, 15], ["four", 5]]));
}

#[test]
fn a_rule_on_a_derived_column_is_broken_by_a_near_miss() {
    let columns = json!([{ "name": "password", "values": ["secret"] }, { "name": "confirm", "values": { "formula": "password" } }]);
    let suite = generate(
        columns,
        json!({ "rules": [{ "require": "confirm == password", "error": "must match" }] }),
    );
    assert_eq!(
        inputs_where(&suite, false),
        ["secrex", "secretx", "SECRET"]
            .map(|wrong| json!({ "password": "secret", "confirm": wrong }))
    );
    assert_eq!(suite.cases()[1].error(), Some("must match"));
    assert_eq!(warnings(&suite), [""; 0]);
}

#[test]
fn a_column_is_missing_only_where_it_applies() {
    let columns = json!([
        { "name": "value", "values": { "min": 0, "max": 1000 } },
        { "name": "form", "values": ["A"], "when": "value > 150", "optional": false },
    ]);
    for rest in [json!({}), json!({ "negatives": "single" }), json!({ "negatives": "pairwise" })] {
        let suite = generate(columns.clone(), rest);
        let (valid, invalid) = (inputs_where(&suite, true), inputs_where(&suite, false));
        assert!(
            valid.iter().all(
                |inputs| inputs.get("form").is_some() == (inputs["value"].as_i64() > Some(150))
            )
        );
        assert!(
            valid.contains(&json!({ "value": 150 }))
                && valid.contains(&json!({ "value": 151, "form": "A" }))
        );
        assert!(invalid.contains(&json!({ "value": 151 })));
    }
}

#[test]
fn an_optional_string_is_also_tested_empty() {
    let (_, invalid) = tested(r#""values": {"pattern": "^[A-Z]{4}$"}, "optional": true"#);
    assert!(invalid.contains(&r#""""#.to_owned()));
}
