//! A schema that cannot be served gets a message.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::generate;

#[test]
fn each_refusal_and_warning_says_why() {
    let with = |property: Value| json!({ "type": "object", "properties": { "x": property }, "required": ["x"] });
    let doubling = (0..40).map(|at| (format!("d{at}"), json!({ "allOf": [{ "$ref": format!("#/$defs/d{}", at + 1) }, { "$ref": format!("#/$defs/d{}", at + 1) }] })));
    let doubling: serde_json::Map<_, _> = doubling.chain([("d40".into(), json!(true))]).collect();
    let wide =
        (0..12).map(|at| json!({ "anyOf": [{ "minimum": at }, { "maximum": -at }] })).collect_vec();
    let mut schemas = [
        with(json!({ "type": "text", "minLength": -1, "pattern": "(" })),
        with(
            json!({ "type": "array", "unevaluatedItems": false, "maxContains": 2, "minContains": 1 }),
        ),
        with(json!({ "patternProperties": { "(": true }, "minProperties": "1" })),
        with(json!({ "type": "object", "required": ["a", "b"], "maxProperties": 1 })),
        with(
            json!({ "anyOf": [{ "properties": { "a": true } }, { "properties": { "b": true } }], "unevaluatedProperties": false }),
        ),
        with(
            json!({ "patternProperties": { "^a": true }, "additionalProperties": false, "allOf": [{ "patternProperties": { "b$": false } }] }),
        ),
        json!({ "type": "object", "maxProperties": 100 }),
        with(json!({ "$ref": "https://example.com/schema.json" })),
        with(json!({ "$ref": "other.json" })),
        with(json!({ "$ref": "#/$defs/missing" })),
        with(json!({ "$ref": "#/properties/x" })),
        with(json!({ "$ref": "#" })),
        with(json!({ "type": "integer", "minimum": 5, "maximum": 4 })),
        with(json!({ "type": "number", "allOf": wide })),
        json!({ "$ref": "#/$defs/d0", "$defs": doubling }),
        with(json!({ "type": "string", "format": "colour", "maxlength": 3 })),
        json!({ "$schema": "http://json-schema.org/draft-07/schema#", "properties": { "x": { "$ref": "#/definitions/n", "minimum": 1 } }, "definitions": { "n": true }, "dependentRequired": {} }),
    ];
    // Whether a map keeps its order depends on the other crates in the build.
    schemas.iter_mut().for_each(Value::sort_all_objects);
    let told = schemas.iter().map(|schema| {
        let diagnostics = generate(schema)
            .map_or_else(|error| error.diagnostics().to_vec(), |suite| suite.warnings().to_vec());
        assert!(diagnostics.iter().all(|each| each.place().is_some()));
        diagnostics
            .iter()
            .map(|each| {
                format!(
                    "{}: {} ({})",
                    if each.is_error() { "error" } else { "warning" },
                    each.message(),
                    each.hint()
                )
            })
            .join("\n")
    });
    let text = told.collect_vec().join("\n\n");
    insta::assert_snapshot!(text);
}

#[test]
fn the_largest_number_is_refused_as_a_bound() {
    let schema = r#"{"type": "integer", "minimum": 79228162514264337593543950335}"#;
    let error = casewise::Spec::from_str(schema).unwrap_err();
    assert!(error.to_string().contains("more than 28 digits"), "{error}");
}

#[test]
fn dependencies_that_are_no_object_are_a_mistake() {
    let error = generate(&json!({ "type": "object", "dependentRequired": ["a"] })).unwrap_err();
    assert_eq!(error.diagnostics()[0].message(), "expected an object, found a list");
}
