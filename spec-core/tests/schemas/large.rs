//! A suite grows with its schema's text.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::keywords::checked;

fn with_properties(properties: impl Iterator<Item = (String, Value)>) -> Value {
    json!({ "type": "object", "properties": properties.collect::<Map<_, _>>() })
}

/// Every value under this key, at any depth.
fn found<'v>(value: &'v Value, key: &str) -> Vec<&'v Value> {
    match value {
        Value::Array(items) => items.iter().flat_map(|item| found(item, key)).collect(),
        Value::Object(entries) => {
            entries.values().flat_map(|part| found(part, key)).chain(entries.get(key)).collect()
        }
        _ => Vec::new(),
    }
}

fn has(cases: &[(Value, bool)], key: &str, value: Value, label: bool) -> bool {
    cases
        .iter()
        .any(|(inputs, is_valid)| *is_valid == label && found(inputs, key).contains(&&value))
}

#[test]
fn types_that_list_one_another_are_each_tested_once() {
    let kind = |at: usize| {
        let list = |to| json!({ "type": "array", "items": { "$ref": format!("#/$defs/t{to}") } });
        let own = (format!("size{at}"), json!({ "type": "integer", "maximum": at }));
        (
            format!("t{at}"),
            with_properties((0..6).map(|to| (format!("list{to}"), list(to))).chain([own])),
        )
    };
    let cases =
        checked(&json!({ "$ref": "#/$defs/t0", "$defs": (0..6).map(kind).collect::<Map<_, _>>() }));
    assert!(cases.len() < 300, "{}", cases.len());
    for at in 0..6 {
        let key = format!("size{at}");
        assert!(has(&cases, &key, json!(at), true) && has(&cases, &key, json!(at + 1), false));
    }
}

#[test]
fn a_wide_object_has_small_cases_and_costs_its_neighbours_nothing() {
    let flags =
        with_properties((0..320).map(|at| (format!("f{at}"), json!({ "type": "boolean" }))));
    let side = json!({ "type": "object", "properties": { "side": { "enum": ["left", "right"] } } });
    let cases = checked(&json!({ "properties": { "flags": flags, "layout": side } }));
    assert!(
        has(&cases, "side", json!("right"), true) && has(&cases, "side", json!("unlisted"), false)
    );
    assert!(has(&cases, "f319", json!(false), true));
    assert!(cases.contains(&(json!({ "flags": { "f319": null } }), false)));
    assert!(cases.iter().all(|(inputs, _)| inputs.to_string().len() < 500));
}

#[test]
fn long_lists_of_values_are_not_paired() {
    let codes =
        |letter: &str| json!({ "enum": (0..120).map(|at| format!("{letter}{at}")).collect_vec() });
    let size = json!({ "enum": [1, 2, 3] });
    let properties = json!({ "from": codes("a"), "to": codes("b"), "adults": size, "bags": size });
    let cases =
        checked(&json!({ "properties": properties, "required": ["from", "to", "adults", "bags"] }));
    let count = |keys: [&str; 2]| {
        let valid = cases.iter().filter(|(_, is_valid)| *is_valid);
        valid.map(|(inputs, _)| keys.map(|key| inputs[key].to_string())).unique().count()
    };
    assert_eq!([["from"; 2], ["to"; 2], ["adults", "bags"]].map(count), [120, 120, 9]);
    assert!(cases.len() < 500, "{}", cases.len());
}

#[test]
fn a_row_of_conditions_on_one_property_is_no_product() {
    let condition = |at: usize| {
        let then = json!({ "properties": { "size": { "maximum": at } } });
        json!({ "if": { "properties": { "unit": { "const": at } } }, "then": then })
    };
    let item = json!({
        "type": "object", "required": ["unit"], "allOf": (0..10).map(condition).collect_vec(),
        "properties": { "unit": { "enum": (0..10).collect_vec() }, "size": { "type": "integer" } },
    });
    let cases = checked(&json!({ "properties": { "items": { "type": "array", "items": item } } }));
    assert!(has(&cases, "size", json!(10), false) && has(&cases, "size", json!(9), true));
}

#[test]
fn a_part_gets_its_tests_in_a_branch_that_has_room_for_it() {
    let holder = |key: &str| json!({ "type": "object", "properties": { key: { "type": "integer", "maximum": 4 } } });
    let source = json!({
        "type": "object",
        "properties": { "file": holder("mode"), "link": holder("port"), "retry": holder("times") },
        "oneOf": [
            { "required": ["file"], "not": { "required": ["file"] } },
            { "required": ["link"] },
            { "required": ["file"] },
        ],
    });
    let mut schema = with_properties((0..101).map(|at| (format!("f{at}"), json!(false))));
    schema["properties"]["sources"] = json!({ "type": "array", "items": source });
    let cases = checked(&schema);
    for key in ["mode", "port", "times"] {
        assert!(has(&cases, key, json!(4), true) && has(&cases, key, json!(5), false), "{key}");
    }
}
