//! The values of numbers, dates, times and categories.

use std::collections::HashSet;

use casewise::{Options, Spec};
use serde_json::json;

use crate::{generate, read, spec_of, tested};

#[track_caller]
fn check(column: &str, valid: &str, invalid: &str) {
    let (found_valid, found_invalid) = tested(column);
    let plain = |values: Vec<String>| values.join(" ").replace('"', "");
    assert_eq!((plain(found_valid), plain(found_invalid)), (valid.into(), invalid.into()));
}

#[test]
fn decimals_are_exact() {
    check(r#""values": {"min": 0.1, "max": 0.3}"#, "0.1 0.2 0.3", "0 0.4");
    check(
        r#""type": "decimal", "values": {"min": "0.01", "max": "0.05"}"#,
        "0.01 0.02 0.03 0.04 0.05",
        "0 0.06",
    );
    check(
        r#""values": {"min": 9007199254740991, "max": 9007199254740993}"#,
        "9007199254740991 9007199254740992 9007199254740993",
        "9007199254740990 9007199254740994",
    );
}

#[test]
fn a_single_point_gives_each_value_once() {
    check(r#""values": {"min": 5, "max": 5}"#, "5", "4 6");
}

#[test]
fn the_middle_is_rounded_down_to_the_step() {
    check(r#""values": {"min": -7, "max": -2}"#, "-7 -6 -5 -3 -2", "-8 -1");
    check(r#""values": {"min": 0, "max": 45, "step": 5}"#, "0 5 20 40 45", "-5 50");
}

#[test]
fn an_open_side_gets_a_further_value() {
    check(r#""values": {"min": 0}"#, "0 1 100", "-1");
    check(r#""values": {"max": 10}"#, "5 9 10 0 1 -1", "11");
    check(r#""values": {"max": 0}"#, "-100 -1 0", "1");
    check(r#""type": "integer""#, "-1 0 7 1", "");
}

#[test]
fn exclusive_bounds_are_invalid() {
    check(r#""values": {"exclusiveMin": 0, "exclusiveMax": 10}"#, "1 2 5 8 9", "0 10");
}

#[test]
fn a_range_one_step_wide_gets_a_finer_step_unless_it_is_whole() {
    check(r#""values": {"min": 0, "max": 1}"#, "0 0.1 0.5 0.9 1", "-0.1 1.1");
    check(r#""type": "integer", "values": {"min": 0, "max": 1}"#, "0 1", "-1 2");
}

#[test]
fn validity_is_judged_against_the_union_of_ranges() {
    for ranges in [
        r#"{"min": 1, "max": 5}, {"min": 6, "max": 9}"#,
        r#"{"min": 5, "max": 9}, {"min": 1, "max": 7}"#,
    ] {
        let (valid, invalid) = tested(&format!(r#""values": {{"ranges": [{ranges}]}}"#));
        assert!(valid.contains(&"5".into()) && valid.contains(&"6".into()));
        assert_eq!(invalid, ["0", "10"]);
    }
    check(
        r#""values": {"ranges": [{"min": 20}, {"max": 0}, {"min": -5, "max": -5}]}"#,
        "-100 -6 -5 -4 -1 0 20 21 120",
        "1 10 19",
    );
}

#[test]
fn listed_values_win_over_the_range() {
    check(
        r#""values": {"min": 1, "max": 5, "valid": [0], "invalid": [3, null]}"#,
        "0 1 2 4 5",
        "3 6 null",
    );
}

#[test]
fn dates_and_times_step_by_their_finest_unit() {
    check(
        r#""values": {"min": "2024-02-27", "max": "2024-02-29"}"#,
        "2024-02-27 2024-02-28 2024-02-29",
        "2024-02-26 2024-03-01",
    );
    check(
        r#""values": {"min": "00:00", "max": "09:00", "step": "30m"}"#,
        "00:00 00:30 04:30 08:30 09:00",
        "09:30",
    );
    check(
        r#""values": {"min": "2023-12-31T23:59:59Z", "max": "2024-01-01T00:00:00Z"}"#,
        "2023-12-31T23:59:59Z 2024-01-01T00:00:00Z",
        "2023-12-31T23:59:58Z 2024-01-01T00:00:01Z",
    );
}

#[test]
fn absent_and_null_are_tested_only_when_asked_for() {
    check(r#""type": "boolean""#, "true false", "");
    check(r#""type": "boolean", "optional": true, "nullable": false"#, "true false absent", "null");
    check(r#""type": "boolean", "optional": false, "nullable": true"#, "true false null", "absent");
    check(r#""values": {"min": 5, "max": 5}, "optional": false, "negatives": "none""#, "5", "");
}

#[test]
fn values_that_look_alike_have_their_own_ids() {
    let suite = generate(
        json!([{ "name": "x", "values": [1, "1", true, "true", -2, 2, "a b", "a_b", "A", "a"] }]),
        json!({}),
    );
    let hashes: HashSet<&str> =
        suite.cases().iter().map(|case| &case.id()[case.id().len() - 12..]).collect();
    assert_eq!(hashes.len(), 10);
}

#[test]
fn an_id_ends_in_the_hash_of_the_sorted_inputs() {
    // printf '{"a":1.5,"b":"x"}' | sha256sum
    let text = r#"{"name": "S", "columns": [{"name": "b", "values": ["x"]}, {"name": "a", "values": [1.50]}]}"#;
    let suite = Spec::from_str(text).unwrap().generate(&Options::default()).unwrap();
    assert_eq!(suite.cases()[0].id(), "b_x_a_1_5_65fd242cae36");
}

#[test]
fn how_a_spec_is_saved_changes_nothing() {
    let columns = json!([{ "name": "名前", "values": ["é", "😀"] }, { "name": "n", "values": { "min": 1, "max": 9 } }]);
    let spec = spec_of(columns, json!({}));
    let cases = |spec: Spec| {
        spec.generate(&Options::default()).unwrap().emit(casewise::Format::Json).unwrap()
    };
    let text = serde_json::to_string_pretty(&spec).unwrap();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        format!("// a comment\n{}", text.replace("{\n", "{ /* another */\n")).into_bytes(),
        text.replace("\n}", ",\n}").replace("\n  ]", ",\n  ]").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        assert_eq!(cases(Spec::from_bytes(&bytes).unwrap()), cases(read(&spec)));
    }
}
