//! Schemas that refer to themselves.

use casewise::{Options, Spec, Table};
use serde_json::{Value, json};

use crate::keywords::{checked, object};

#[test]
fn a_row_deeper_than_the_cases_gets_its_label() {
    let schema = json!({ "type": "object", "properties": { "next": { "$ref": "#" }, "n": { "type": "integer" } } });
    let deep = |n: Value| (0..6).fold(json!({ "n": n }), |inner, _| json!({ "next": inner }));
    let rows = Table::from_str(&json!([deep(json!(1)), deep(json!("one"))]).to_string()).unwrap();
    let spec = Spec::from_str(&schema.to_string()).unwrap();
    let cases = crate::cases(&spec.extend(&rows, &Options::default()).unwrap());
    let deepest = format!("{}/n", "/next".repeat(6));
    let labels =
        cases.iter().filter_map(|(inputs, label)| Some((inputs.pointer(&deepest)?, *label)));
    assert_eq!(labels.collect::<Vec<_>>(), [(&json!(1), true), (&json!("one"), false)]);
}

#[test]
fn recursion_may_pass_through_a_choice() {
    let step = json!({
        "properties": { "then": { "type": "array", "items": { "$ref": "#/$defs/step" } }, "user": true, "host": true },
        "dependentRequired": { "user": ["host"] },
    });
    let steps = json!({ "type": "array", "items": { "$ref": "#/$defs/step" } });
    let mut schema = object(json!({ "oneOf": [{ "type": "boolean" }, steps] }));
    schema["$defs"] = json!({ "step": step });
    let cases = checked(&schema);
    assert!(cases.iter().any(|(inputs, is_valid)| *is_valid && inputs["x"][0]["then"].is_array()));

    let sum = json!({ "type": "object", "properties": { "op": { "const": "neg" }, "of": { "$ref": "#" } }, "required": ["op", "of"] });
    let leaf =
        json!({ "type": "object", "properties": { "op": { "const": "one" } }, "required": ["op"] });
    let cases = checked(&json!({ "oneOf": [sum, leaf] }));
    assert!(cases.contains(&(json!({ "op": "neg", "of": { "op": "one" } }), true)));
}

#[test]
fn a_dynamic_reference_leads_to_the_outermost_anchor() {
    for (draft, anchor, reference) in [
        ("2020-12", ("$dynamicAnchor", json!("node")), ("$dynamicRef", "#node")),
        ("2019-09", ("$recursiveAnchor", json!(true)), ("$recursiveRef", "#")),
    ] {
        let chain = json!({
            "$id": "https://shop.test/chain", anchor.0: anchor.1,
            "type": "object", "properties": { "next": { reference.0: reference.1 } },
        });
        let schema = json!({
            "$schema": format!("https://json-schema.org/draft/{draft}/schema"),
            "$id": "https://shop.test/short-chain", anchor.0: anchor.1,
            "$ref": "chain", "properties": { "n": { "type": "integer", "maximum": 5 } },
            "$defs": { "chain": chain },
        });
        let cases = checked(&schema);
        assert!(cases.iter().any(|(inputs, is_valid)| !is_valid && inputs["next"]["n"] == 6));
    }
}

#[test]
fn a_definition_must_not_be_its_own_only_way_out() {
    let spec = |definition: Value| {
        let column = json!({ "name": "x", "values": { "valid": [1], "alsoValid": "A" } });
        let spec = json!({ "name": "S", "columns": [column], "definitions": definition });
        Spec::from_str(&spec.to_string()).unwrap_err().to_string()
    };
    let circle =
        json!({ "values": { "anyOf": [{ "values": { "valid": [2], "alsoValid": "A" } }] } });
    assert!(spec(json!({ "A": circle })).contains("refers to itself with no way out"));
    assert!(spec(json!({ "B": { "type": "boolean" } })).contains("there is no definition `A`"));
}
