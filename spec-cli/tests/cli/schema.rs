//! The JSON Schema, under a real validator.

use std::fs;
use std::path::Path;

use casewise::Spec;
use jsonschema::Validator;
use serde_json::{Value, json};

use crate::project::{Project, repository};
use crate::shared_data::shared;

pub fn validator() -> Validator {
    let schema = Project::new().run("schema").exits(0).json();
    jsonschema::meta::validate(&schema).unwrap();
    jsonschema::validator_for(&schema).unwrap()
}

/// Validates each spec under `folder`, as `convert` writes it, and counts them.
fn validate_all(folder: &Path, validator: &Validator) -> usize {
    let mut count = 0;
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() && !name.starts_with('.') && !["node_modules", "target"].contains(&name) {
            count += validate_all(&path, validator);
        } else if name.ends_with(".json")
            && fs::read_to_string(&path).unwrap().contains(r#""columns""#)
        {
            let text = Spec::from_path(&path).unwrap().to_json().unwrap();
            let spec: Value = serde_json::from_str(&text).unwrap();
            validator.validate(&spec).unwrap_or_else(|error| panic!("{name}: {error}"));
            count += 1;
        }
    }
    count
}

#[test]
fn the_examples_are_valid() {
    assert!(validate_all(&repository().join("examples"), &validator()) >= 4);
}

#[test]
fn the_upstream_tools_specs_are_valid() {
    let Some(folder) = shared("compat/specs") else { return };
    assert_eq!(validate_all(&folder, &validator()), 16);
}

#[test]
fn a_converted_model_is_valid() {
    let model =
        "A: a | alias, b (3), ~c\nB: 1, 2\nC: x, y\n{ A, B } @ 2\n[B] > 1 OR [C] = \"x\";\n";
    let spec = Project::new().pipe(model, "convert -").exits(0).json();
    validator().validate(&spec).unwrap();
}

#[test]
fn the_schema_and_the_reader_agree_on_shapes() {
    let column = |column| ("columns", json!([column]));
    let accepted = [
        column(json!({"name": "a", "type": "enum", "valueType": "category",
                      "values": {"valid": [1], "regex": "x"}})),
        column(json!({"name": "a", "values": {"pattern": ["a", "b"]}})),
        ("outcomes", json!([{"formula": {"b": "a"}, "contains": {"c": 1}}])),
        ("outcomes", json!([{"returns": null, "tolerance": {"relative": 0.1}}])),
        ("targets", json!({"jest": {"rejects": null}, "vitest": {"rejects": false}})),
        ("strength", json!("all")),
    ];
    let refused = [
        column(json!({"values": [1]})),
        column(json!({"name": "a", "type": "enum", "values": [1]})),
        column(json!({"name": "a", "values": [1], "min": 1})),
        column(json!({"name": "a", "values": {"valid": [1], "regex": "x"}})),
        column(json!({"name": "a", "values": {"min": 1, "step": 0}})),
        column(json!({"name": "a", "values": {"items": {"values": {"minLength": -1}}}})),
        ("columns", json!([])),
        ("colums", json!([])),
        ("strength", json!(7)),
        ("rules", json!([{"error": "x"}])),
        ("outcomes", json!([{"when": "a == 1"}])),
        ("outcomes", json!([{"returns": 1, "formula": "a"}])),
        ("groups", json!([{"columns": ["a"]}])),
        ("targets", json!({"jest": {"adapter": "./a.js:run", "module": "./a.js"}})),
    ];
    let validator = validator();
    for (changes, is_valid) in [(&accepted[..], true), (&refused[..], false)] {
        for (key, value) in changes {
            let mut spec = json!({"name": "A", "columns": [{"name": "a", "values": [1, 2]}]});
            spec[key] = value.clone();
            assert_eq!(validator.is_valid(&spec), is_valid, "the schema, on {spec}");
            assert_eq!(
                Spec::from_str(&spec.to_string()).is_ok(),
                is_valid,
                "the reader, on {spec}"
            );
        }
    }
}
