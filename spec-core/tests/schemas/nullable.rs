//! OpenAPI 3.0's `nullable`.

use serde_json::{Value, json};

use crate::{cases, generate};

/// The label of the case that gives a property with this schema null, if there is such a case.
fn label_of_null(property: &Value) -> Option<bool> {
    let body = json!({ "type": "object", "properties": { "x": property }, "required": ["x"] });
    let request =
        json!({ "required": true, "content": { "application/json": { "schema": body } } });
    let document = json!({
        "openapi": "3.0.3",
        "paths": { "/": { "post": { "requestBody": request } } },
        "components": { "schemas": {
            "Flag": { "type": "boolean" },
            "FlagOrNull": { "type": "boolean", "nullable": true },
        } },
    });
    let cases = cases(&generate(&document).unwrap());
    let null = cases.iter().find(|(inputs, _)| inputs.pointer("/body/x") == Some(&Value::Null));
    null.map(|&(_, is_valid)| is_valid)
}

#[test]
fn null_is_tested_wherever_validators_agree_on_it() {
    let [flag, flag_or_null] =
        ["Flag", "FlagOrNull"].map(|name| format!("#/components/schemas/{name}"));
    for (property, label) in [
        (json!({ "$ref": flag }), Some(false)),
        (json!({ "$ref": flag_or_null }), Some(true)),
        (json!({ "nullable": true, "type": "string", "enum": ["a", null] }), Some(true)),
        (json!({ "nullable": true, "enum": ["a", null] }), Some(true)),
        (json!({ "nullable": true, "$ref": flag_or_null }), Some(true)),
        (json!({ "nullable": true, "allOf": [{ "$ref": flag_or_null }] }), Some(true)),
        (json!({ "nullable": true, "oneOf": [{ "$ref": flag }, { "enum": [null] }] }), Some(true)),
        (json!({ "nullable": true, "type": "string", "enum": ["a"] }), None),
        (json!({ "nullable": true, "$ref": flag }), None),
        (json!({ "nullable": true, "allOf": [{ "$ref": flag }] }), None),
    ] {
        assert_eq!(label_of_null(&property), label, "{property}");
    }
}
