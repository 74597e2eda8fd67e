//! What each keyword gives.

use std::fs;

use casewise::{Options, Spec};
use serde_json::{Value, json};

use crate::{assert_is_right, cases, generate, validator};

pub fn object(property: Value) -> Value {
    json!({ "type": "object", "properties": { "x": property }, "required": ["x"] })
}

#[track_caller]
pub fn checked(schema: &Value) -> Vec<(Value, bool)> {
    let suite = generate(schema).unwrap();
    assert!(suite.warnings().is_empty(), "{}", suite.warnings()[0]);
    assert_is_right(schema, &suite);
    cases(&suite)
}

/// The valid and the invalid values of a required property.
#[track_caller]
pub fn values(property: Value) -> (Value, Value) {
    let cases = checked(&object(property));
    let with = |wanted| {
        cases
            .iter()
            .filter(|case| case.1 == wanted)
            .filter_map(|case| case.0.get("x").cloned())
            .collect()
    };
    (with(true), with(false))
}

/// Each copy of the schema with one limit moved by one.
fn moved(schema: &Value) -> Vec<Value> {
    let mut copies = Vec::new();
    let keys: Vec<String> = match schema {
        Value::Object(entries) => entries.keys().cloned().collect(),
        Value::Array(items) => (0..items.len()).map(|at| at.to_string()).collect(),
        _ => Vec::new(),
    };
    for key in keys {
        let pointer = format!("/{key}");
        let part = schema.pointer(&pointer).unwrap();
        let parts = part
            .as_i64()
            .map_or_else(|| moved(part), |limit| vec![json!(limit - 1), json!(limit + 1)]);
        for part in parts {
            let mut copy = schema.clone();
            *copy.pointer_mut(&pointer).unwrap() = part;
            copies.push(copy);
        }
    }
    copies
}

#[track_caller]
pub fn assert_notices_any_moved_limit(schema: &Value) {
    let cases = checked(schema);
    for copy in moved(schema) {
        let validator = validator(&copy);
        assert!(
            cases.iter().any(|(inputs, is_valid)| validator.is_valid(inputs) != *is_valid),
            "{copy}"
        );
    }
}

#[test]
fn a_wrong_type_is_one_that_no_parser_coerces() {
    assert_eq!(
        values(json!({ "type": "integer", "minimum": 1, "maximum": 2 })),
        (json!([1, 2]), json!([0, 3, 1.5, "not a number", null]))
    );
    assert_eq!(values(json!({ "type": "boolean" })).1, json!(["not a boolean", null]));
    assert_eq!(
        values(json!({ "enum": ["a", "b"] })).1,
        json!(["unlisted", { "not": "a string" }, null])
    );
}

#[test]
fn an_invalid_value_fails_every_alternative() {
    let (valid, invalid) = values(
        json!({ "anyOf": [{ "type": "integer", "minimum": 1, "maximum": 2 }, { "enum": [3, "unlisted", null] }] }),
    );
    assert_eq!(
        (valid, invalid),
        (json!([1, 2, 3, "unlisted", null]), json!([0, 1.5, { "not": "a string" }]))
    );
}

#[test]
fn missing_and_extra_keys_are_tested() {
    let mut schema = object(json!({ "const": true }));
    schema["additionalProperties"] = json!(false);
    let cases = checked(&schema);
    assert!(
        cases.contains(&(json!({}), false))
            && cases.contains(&(json!({ "x": true, "extraKey": "unexpected" }), false))
    );
}

#[test]
fn a_default_or_an_example_is_the_ordinary_value() {
    let properties = json!({ "a": { "type": "string", "default": "main" }, "b": { "type": "integer", "minimum": 0, "examples": [-5, 42] }, "c": { "enum": ["x", "y"], "default": "y" } });
    let cases = checked(&json!({ "properties": properties, "required": ["a", "b", "c"] }));
    assert!(
        cases.contains(&(json!({ "b": 42, "c": "y" }), false))
            && cases.contains(&(json!({ "a": "main", "b": -1, "c": "y" }), false))
    );
}

#[test]
fn a_decimal_multiple_is_one_for_floats_too() {
    let (valid, invalid) =
        values(json!({ "type": "number", "multipleOf": 0.1, "minimum": 0.25, "maximum": 0.9 }));
    assert!(
        valid
            .as_array()
            .unwrap()
            .iter()
            .all(|value| (value.as_f64().unwrap() / 0.1).fract() == 0.0)
    );
    assert_eq!(invalid, json!([0.2, 1, 0.65, "not a number", null]));
}

#[test]
fn limits_are_tested_wherever_they_stand() {
    let line = json!({ "type": "object", "properties": { "count": { "type": "integer", "minimum": 1, "maximum": 9 } }, "required": ["count"] });
    assert_notices_any_moved_limit(&json!({
        "type": "object",
        "$defs": { "line": line },
        "properties": {
            "lines": { "type": "array", "items": { "$ref": "#/$defs/line" }, "minItems": 1, "maxItems": 4 },
            "gift": { "anyOf": [{ "$ref": "#/$defs/line" }, { "type": "null" }] },
            "point": { "type": "array", "prefixItems": [{ "type": "number", "exclusiveMaximum": 90 }, { "type": "string", "maxLength": 3 }], "items": false },
            "pack": { "allOf": [{ "type": "integer", "multipleOf": 6 }, { "type": "number" }] },
            "labels": { "type": "object", "additionalProperties": { "type": "string", "minLength": 2 } },
        },
    }));
}

#[test]
fn limits_are_tested_inside_conditions() {
    assert_notices_any_moved_limit(&json!({
        "type": "object",
        "properties": { "age": { "type": "integer", "minimum": 0, "maximum": 120 }, "country": { "enum": ["us", "jp"] }, "zip": { "type": "string" } },
        "required": ["age", "country"],
        "allOf": [
            { "if": { "properties": { "age": { "maximum": 17 } } }, "then": { "required": ["zip"] } },
            { "if": { "properties": { "country": { "const": "us" } } }, "then": { "properties": { "zip": { "minLength": 5 } } }, "else": { "properties": { "zip": { "maxLength": 7 } } } },
        ],
    }));
}

#[test]
fn limits_are_tested_in_each_variant_of_a_union() {
    let variant = |kind: &str, field: &str, max: i64| {
        let properties = json!({ "kind": { "const": kind }, field: { "type": "integer", "minimum": 1, "maximum": max } });
        json!({ "type": "object", "properties": properties, "required": ["kind", field], "additionalProperties": false })
    };
    let union = json!({ "oneOf": [variant("cat", "lives", 9), variant("dog", "tricks", 30)] });
    assert_notices_any_moved_limit(&union);
    assert_notices_any_moved_limit(&object(union.clone()));
    assert_notices_any_moved_limit(&object(json!({ "type": "array", "items": union })));
}

#[test]
fn conditions_convert_to_rules_that_read_well() {
    let mut schema = json!({
        "title": "Order",
        "properties": { "pay by": { "enum": ["card", "cash"] }, "card": { "type": "string" }, "total": { "type": "number" } },
        "required": ["pay by"],
        "dependentRequired": { "card": ["total"] },
        "if": { "properties": { "pay by": { "const": "cash" } } },
        "then": { "not": { "required": ["card"] }, "properties": { "total": { "maximum": 500 } } },
    });
    // Whether a map keeps its order depends on the other crates in the build.
    schema.sort_all_objects();
    insta::assert_snapshot!(Spec::from_str(&schema.to_string()).unwrap().to_json().unwrap());
}

#[test]
fn recursion_is_followed_to_a_bounded_depth() {
    let node = json!({ "type": "object", "properties": { "next": { "anyOf": [{ "$ref": "#" }, { "type": "null" }] }, "children": { "type": "array", "items": { "$ref": "#" } } }, "required": ["next"] });
    let cases = checked(&node);
    assert!(cases.iter().any(|(inputs, is_valid)| *is_valid && inputs["next"].is_object()));
    assert!(cases.iter().any(|(inputs, is_valid)| !is_valid && inputs["children"][0].is_object()));
}

#[test]
fn each_draft_has_its_own_keywords() {
    let old = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "definitions": { "small": { "$id": "#small", "type": "integer", "maximum": 5 } },
        "properties": { "pair": { "type": "array", "items": [{ "$ref": "#small" }], "additionalItems": false }, "other": { "type": "boolean" } },
        "dependencies": { "pair": ["other"] },
    });
    assert_notices_any_moved_limit(&old);
    assert!(checked(&old).contains(&(json!({ "pair": [3] }), false)));
}

#[test]
fn a_schema_that_is_no_object_has_one_column() {
    let suite = generate(&json!({ "type": "integer", "minimum": 3, "maximum": 3 })).unwrap();
    assert_eq!(
        cases(&suite)[..3],
        [
            (json!({ "value": 3 }), true),
            (json!({ "value": 2 }), false),
            (json!({ "value": 4 }), false)
        ]
    );
}

#[test]
fn references_are_followed_into_other_files() {
    let folder = tempfile::TempDir::new().unwrap();
    fs::create_dir(folder.path().join("my parts")).unwrap();
    for (name, schema) in [
        ("order.schema.json", object(json!({ "$ref": "my%20parts/a.json#/$defs/count" }))),
        ("my parts/a.json", json!({ "$defs": { "count": { "$ref": "b.json" } } })),
        ("my parts/b.json", json!({ "enum": [4] })),
    ] {
        fs::write(folder.path().join(name), schema.to_string()).unwrap();
    }
    let spec = Spec::from_path(folder.path().join("order.schema.json")).unwrap();
    assert_eq!((spec.name(), spec.referenced_files().len()), ("order", 2));
    assert_eq!(cases(&spec.generate(&Options::default()).unwrap())[0], (json!({ "x": 4 }), true));
}

#[test]
fn a_file_beside_the_schema_is_found_by_its_id() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut order = object(json!({ "$ref": "https://shop.test/v1/count" }));
    order["properties"]["gift"] = json!({ "$ref": "https://shop.test/v1/gift" });
    for (name, schema) in [
        ("order.json", order),
        ("amount.json", json!({ "$id": "https://shop.test/v1/count", "enum": [4] })),
        ("gift.json", json!({ "$id": "https://other.test/v1/gift", "enum": [5] })),
    ] {
        fs::write(folder.path().join(name), schema.to_string()).unwrap();
    }
    let spec = Spec::from_path(folder.path().join("order.json")).unwrap();
    let suite = spec.generate(&Options::default()).unwrap();
    assert_eq!(cases(&suite)[0], (json!({ "x": 4 }), true));
    assert!(cases(&suite).iter().all(|(inputs, _)| inputs.get("gift").is_none()));
    let [warning] = suite.warnings() else { panic!("{:?}", suite.warnings()) };
    assert!(warning.message().contains("v1/gift") && warning.message().ends_with("left out"));
}

#[test]
fn a_bound_under_pydantics_own_name_is_kept() {
    let union = json!({ "anyOf": [{ "type": "integer" }, { "type": "number" }], "gt": 2, "le": 8 });
    let cases = cases(&generate(&object(union)).unwrap());
    for (x, is_valid) in [(2, false), (3, true), (8, true), (9, false)] {
        assert!(cases.contains(&(json!({ "x": x }), is_valid)), "{x}");
    }
}

#[test]
fn the_edges_of_an_integer_format_are_valid_values() {
    let (valid, invalid) = values(json!({ "type": "integer", "format": "int32" }));
    let has = |all: &Value, number: i64| all.as_array().unwrap().contains(&json!(number));
    assert!([i32::MIN, 0, i32::MAX].into_iter().all(|edge| has(&valid, edge.into())), "{valid}");
    assert!(!has(&invalid, 1 << 31));
    let (valid, _) =
        values(json!({ "type": "integer", "format": "uint8", "minimum": 3, "default": 9 }));
    assert!(has(&valid, 255) && has(&valid, 9) && !has(&valid, 0), "{valid}");
}

#[test]
fn a_string_holds_the_json_that_its_schema_describes() {
    let content = json!({ "type": "array", "items": { "type": "boolean" }, "minItems": 1 });
    let text = json!({ "type": "string", "contentMediaType": "application/json", "contentSchema": content });
    let (valid, _) = values(text);
    let texts = valid.as_array().unwrap().iter().map(|text| text.as_str().unwrap());
    let held: Vec<Value> = texts.map(|text| serde_json::from_str(text).unwrap()).collect();
    assert!(
        held.len() > 1 && held.iter().all(|json| validator(&content).is_valid(json)),
        "{valid}"
    );
}

#[test]
fn draft_4_has_no_const() {
    let mut schema = object(json!({ "type": "boolean", "const": true }));
    schema["$schema"] = json!("http://json-schema.org/draft-04/schema#");
    let suite = generate(&schema).unwrap();
    assert_is_right(&schema, &suite);
    assert!(cases(&suite).contains(&(json!({ "x": false }), true)));
    assert!(suite.warnings()[0].message().starts_with("`const` is not in the draft"));
}

#[test]
fn a_read_only_property_is_not_required_from_another_part() {
    let stamped = json!({ "properties": { "created": { "type": "string", "readOnly": true } } });
    let named =
        json!({ "properties": { "name": { "enum": ["a"] } }, "required": ["name", "created"] });
    let cases = crate::unions::bodies(json!({ "allOf": [stamped, named] }), json!({}));
    assert!(cases.contains(&(json!({ "name": "a" }), true)) && cases.contains(&(json!({}), false)));
}

#[test]
fn a_request_body_may_be_named_like_a_keyword() {
    let schema = object(json!({ "type": "string", "format": "int64" }));
    let body = json!({ "required": true, "content": { "application/json": { "schema": schema } } });
    let operation = json!({ "requestBody": { "$ref": "#/components/requestBodies/default" } });
    let document = json!({
        "openapi": "3.0.3",
        "paths": { "/": { "post": operation } },
        "components": { "requestBodies": { "default": body } },
    });
    let cases = cases(&generate(&document).unwrap());
    assert!(cases.contains(&(json!({ "body": { "x": "9223372036854775807" } }), true)));
    assert!(cases.contains(&(json!({ "body": { "x": "9223372036854775808" } }), false)));
}

#[test]
fn a_property_that_is_read_only_in_one_use_of_a_schema_is_required_in_another() {
    let pet = json!({
        "type": "object",
        "properties": { "id": { "enum": ["x"] }, "name": { "enum": ["a"] } },
        "required": ["id", "name"],
    });
    let known = json!({ "$ref": "#/components/schemas/Pet" });
    let new = json!({ "allOf": [known, { "properties": { "id": { "readOnly": true } } }] });
    let body = json!({
        "type": "object",
        "properties": { "new": new, "known": known },
        "required": ["new", "known"],
    });
    let cases = crate::unions::bodies(body, json!({ "Pet": pet }));
    let with = |known: Value| json!({ "new": { "name": "a" }, "known": known });
    assert!(cases.contains(&(with(json!({ "id": "x", "name": "a" })), true)));
    assert!(cases.contains(&(with(json!({ "name": "a" })), false)));
}

#[test]
fn a_property_that_is_read_only_in_one_alternative_is_required_in_another() {
    let variant = |kind: &str, id: Value| {
        json!({
            "type": "object",
            "properties": { "kind": { "enum": [kind] }, "id": id },
            "required": ["kind", "id"],
        })
    };
    let new = variant("new", json!({ "enum": ["x"], "readOnly": true }));
    let known = variant("known", json!({ "enum": ["x"] }));
    let cases = crate::unions::bodies(json!({ "oneOf": [new, known] }), json!({}));
    assert!(cases.contains(&(json!({ "kind": "new" }), true)), "{cases:?}");
    assert!(cases.contains(&(json!({ "kind": "known", "id": "x" }), true)), "{cases:?}");
    assert!(!cases.contains(&(json!({ "kind": "known" }), true)), "{cases:?}");
}

#[test]
fn a_read_only_property_is_absent_for_not_and_if() {
    let body = |more: (&str, Value), then: Value| {
        let id = json!({ "enum": ["x"], "readOnly": true });
        let properties = json!({ "id": id, "name": { "enum": ["a"] } });
        json!({ "type": "object", "properties": properties, more.0: more.1, "then": then })
    };
    let has_id = json!({ "required": ["id"] });
    for keyword in ["not", "if"] {
        let body = body((keyword, has_id.clone()), json!({ "required": ["name"] }));
        let cases = crate::unions::bodies(body, json!({}));
        assert!(cases.contains(&(json!({}), true)), "{keyword}: {cases:?}");
    }
}

#[test]
fn each_limit_of_an_array_with_contains_is_some_cases_only_fault() {
    let text = json!({ "type": "string", "minLength": 2, "maxLength": 8 });
    let number = json!({ "type": "integer", "minimum": 0, "maximum": 100 });
    for (items, limits, matches) in [
        (&text, ["minLength", "maxLength"], json!([{ "const": "admin" }])),
        (&text, ["minLength", "maxLength"], json!([{ "const": "admin" }, { "pattern": "^x-" }])),
        (&number, ["minimum", "maximum"], json!([{ "minimum": 90 }, { "maximum": 5 }])),
        (&number, ["minimum", "maximum"], json!([{ "minimum": 40 }, { "const": 7 }])),
    ] {
        let each = matches.as_array().unwrap().iter().map(|it| json!({ "contains": it }));
        let array = json!({
            "type": "array", "items": items, "minItems": 3, "maxItems": 4, "uniqueItems": true,
            "allOf": each.collect::<Vec<_>>(),
        });
        let suite = generate(&object(array.clone())).unwrap();
        assert_is_right(&object(array.clone()), &suite);
        let cases = cases(&suite);
        let own = ["minItems", "maxItems", "uniqueItems", "allOf"].map(|key| ("", key));
        for (place, key) in own.into_iter().chain(limits.map(|key| ("/items", key))) {
            let mut lax = array.clone();
            lax.pointer_mut(place).unwrap().as_object_mut().unwrap().remove(key);
            let lax = validator(&object(lax));
            let is_noticed =
                cases.iter().any(|(inputs, is_valid)| lax.is_valid(inputs) != *is_valid);
            assert!(is_noticed, "{key} in {array}: {cases:?}");
        }
        let reason = "lacks an item that it must contain";
        assert!(suite.cases().iter().any(|case| case.reason().ends_with(reason)), "{array}");
        let is_longest = |inputs: &Value| inputs["x"].as_array().is_some_and(|it| it.len() == 4);
        assert!(cases.iter().any(|(inputs, is_valid)| *is_valid && is_longest(inputs)), "{array}");
    }
}

#[test]
fn an_array_meets_several_contains_and_misses_each_alone() {
    let names = [json!({ "const": "a" }), json!({ "const": "b" }), json!({ "const": "c" })];
    let ends = [json!({ "minimum": 100 }), json!({ "maximum": -100 })];
    let shapes = [
        (json!({ "items": { "type": "string" }, "uniqueItems": true }), &names[..2]),
        (json!({ "items": { "type": "string" }, "minItems": 5 }), &names[..]),
        (json!({ "prefixItems": [{ "type": "boolean" }] }), &names[..2]),
        (json!({ "items": { "type": "integer" }, "maxItems": 2 }), &ends[..]),
        (json!({ "anyOf": [{ "maxItems": 2 }, { "minItems": 4 }] }), &names[..2]),
    ];
    for (mut array, matches) in shapes {
        let each: Vec<Value> = matches.iter().map(|it| json!({ "contains": it })).collect();
        array["type"] = json!("array");
        array["allOf"] = json!(each);
        let schema = object(array);
        let suite = generate(&schema).unwrap();
        assert_is_right(&schema, &suite);
        let cases = cases(&suite);
        assert!(cases.iter().any(|(_, is_valid)| *is_valid), "{schema}");
        for missed in &each {
            let misses_it_alone = |(inputs, _): &(Value, bool)| {
                each.iter().all(|it| validator(it).is_valid(&inputs["x"]) == (it != missed))
            };
            assert!(cases.iter().any(misses_it_alone), "{missed} in {schema}: {cases:?}");
        }
    }
}
