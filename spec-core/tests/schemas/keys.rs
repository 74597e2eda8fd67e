//! Limits on an object's keys: their names, their number, and patterns of them.

use casewise::Spec;
use serde_json::{Value, json};

use crate::keywords::{assert_notices_any_moved_limit, checked, object, values};
use crate::validator;

/// The schema as a whole input, as a property and as an item, which are each translated their way.
fn placed(schema: &Value) -> [Value; 3] {
    [schema.clone(), object(schema.clone()), object(json!({ "type": "array", "items": schema }))]
}

/// Asserts right labels, and that for each keyword some case is invalid for that reason alone.
#[track_caller]
fn assert_each_is_broken_alone(schema: &Value, keywords: &[&str]) {
    for (at, whole) in placed(schema).iter().enumerate() {
        let cases = checked(whole);
        assert!(cases.iter().any(|(_, is_valid)| *is_valid), "{whole}");
        for &keyword in keywords {
            let mut lax = schema.clone();
            lax.as_object_mut().unwrap().remove(keyword).unwrap();
            let lax = validator(&placed(&lax)[at]);
            let is_noticed =
                cases.iter().any(|(inputs, is_valid)| !is_valid && lax.is_valid(inputs));
            assert!(is_noticed, "{keyword} in {whole}");
        }
    }
}

fn record(names: Value) -> Value {
    json!({ "type": "object", "propertyNames": names, "additionalProperties": { "type": "integer" } })
}

#[test]
fn names_are_tested_with_a_valid_value() {
    for names in [
        json!({ "type": "string", "pattern": "^[a-z]{2}$" }),
        json!({ "type": "string", "enum": ["read", "write"] }),
        json!({ "format": "uuid" }),
        json!({ "minLength": 2, "maxLength": 5 }),
        json!({ "anyOf": [{ "const": "all" }, { "type": "string", "pattern": "^[0-9]+$" }] }),
        json!({ "not": { "const": "admin" } }),
    ] {
        assert_each_is_broken_alone(&record(names), &["propertyNames", "additionalProperties"]);
    }
    assert_each_is_broken_alone(&record(json!({ "type": "string" })), &["additionalProperties"]);
    assert_each_is_broken_alone(&record(json!(false)), &["propertyNames"]);
}

#[test]
fn a_map_is_tested_with_the_empty_name() {
    let (_, invalid) = values(record(json!({ "type": "string", "minLength": 1 })));
    assert!(invalid.as_array().unwrap().iter().any(|map| map.get("").is_some()), "{invalid}");
}

#[test]
fn a_name_of_an_unchecked_format_is_a_known_one() {
    let (valid, _) = values(record(json!({ "format": "uuid4" })));
    let maps = valid.as_array().unwrap().iter().map(|map| map.as_object().unwrap());
    let lengths: Vec<usize> = maps.flat_map(|map| map.keys()).map(String::len).collect();
    assert!(!lengths.is_empty() && lengths.iter().all(|&length| length == 36), "{valid}");
}

#[test]
fn many_optional_properties_are_counted() {
    let properties: serde_json::Map<_, _> =
        (0..13).map(|at| (format!("p{at}"), json!({ "const": true }))).collect();
    let schema = json!({ "type": "object", "properties": properties, "minProperties": 2, "maxProperties": 9 });
    assert_notices_any_moved_limit(&schema);
    assert_notices_any_moved_limit(&object(schema));
}

#[test]
fn sizes_are_tested_on_both_sides() {
    let flag = json!({ "type": "boolean" });
    for mut schema in [
        json!({}),
        json!({ "additionalProperties": flag }),
        json!({ "additionalProperties": flag, "propertyNames": { "pattern": "^[A-Z]$" } }),
        json!({ "properties": { "a": flag }, "required": ["a"] }),
        json!({ "properties": { "a": flag, "b": flag, "c": flag, "d": flag }, "additionalProperties": false }),
        json!({ "patternProperties": { "^x-": flag }, "additionalProperties": false }),
    ] {
        schema["type"] = json!("object");
        schema["minProperties"] = json!(2);
        schema["maxProperties"] = json!(3);
        placed(&schema).iter().for_each(assert_notices_any_moved_limit);
    }
    let large = json!({ "type": "object", "properties": { "a": flag }, "maxProperties": 200 });
    assert_notices_any_moved_limit(&object(large));
}

#[test]
fn an_update_must_change_something() {
    let text = json!({ "type": "string" });
    let schema = json!({ "type": "object", "properties": { "id": text, "title": text, "body": text }, "required": ["id"], "minProperties": 2 });
    assert!(checked(&schema).contains(&(json!({ "id": "abcdefgh" }), false)));
    let spec = Spec::from_str(&schema.to_string()).unwrap().to_json().unwrap();
    let spec: Value = serde_json::from_str(&spec).unwrap();
    assert_eq!(spec["rules"][0]["name"], "minProperties");
    assert_eq!(spec["rules"][0]["require"].as_str().unwrap().matches("present").count(), 2);
}

#[test]
fn each_pattern_has_its_values_and_its_near_misses() {
    let schema = json!({
        "type": "object",
        "properties": { "n_total": { "type": "integer", "minimum": 2 } },
        "patternProperties": { "^n_": { "type": "integer", "maximum": 9 }, "^s_[a-z]+$": { "type": "string", "maxLength": 4 } },
        "additionalProperties": false,
    });
    assert_each_is_broken_alone(&schema, &["additionalProperties"]);
    placed(&schema).iter().for_each(assert_notices_any_moved_limit);
}

#[test]
fn a_key_that_the_schema_does_not_speak_of_is_not_called_valid() {
    // Pydantic's schema for a `dict` whose keys have a pattern, which it does enforce.
    let (valid, _) = values(
        json!({ "type": "object", "patternProperties": { "^[a-z]+$": { "type": "integer" } } }),
    );
    let names: Vec<&String> =
        valid.as_array().unwrap().iter().flat_map(|map| map.as_object().unwrap().keys()).collect();
    assert!(!names.is_empty());
    assert!(
        names.iter().all(|name| !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase())),
        "{names:?}"
    );
}

#[test]
fn unevaluated_properties_see_through_all_of() {
    let base = json!({ "properties": { "id": { "type": "boolean" } }, "patternProperties": { "^x-": true } });
    for rest in [json!(false), json!({ "type": "integer" })] {
        let schema = json!({
            "type": "object",
            "allOf": [base],
            "properties": { "name": { "type": "string" } },
            "anyOf": [{ "required": ["id"] }, { "required": ["name"] }],
            "unevaluatedProperties": rest,
        });
        assert_each_is_broken_alone(&schema, &["unevaluatedProperties"]);
    }
    let open = json!({ "type": "object", "allOf": [{ "additionalProperties": true }], "unevaluatedProperties": false });
    assert_each_is_broken_alone(&open, &[]);
}

#[test]
fn a_required_key_may_have_the_name_of_the_stand_in() {
    assert!(checked(&json!({ "type": "object", "required": ["extraKey"] }))[0].1);
}
