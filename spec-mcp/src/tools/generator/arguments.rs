//! The schemas of the arguments that several tools take.

use casewise::Format;
use serde_json::{Value, json};

use crate::tools::definition::object;

/// The schemas of the arguments that give a spec, and then of a tool's own.
pub fn with_spec(own: Value) -> Value {
    let mut properties = object(json!({
        "specification": {
            "anyOf": [{ "type": "object" }, { "type": "string" }],
            "description": "The spec: an object, or the text of a spec or of a PICT model. \
                Give this or `path`. Send text if a number has more than 15 digits.",
        },
        "path": {
            "type": "string",
            "description": "A file that holds the spec or a PICT model: absolute, or \
                relative to the project's folder. Or a function in Python, TypeScript, JavaScript \
                or Rust, as shop.py:fee or cart.ts:Cart.total: its spec is read from its code, and \
                its tests pin what it does today. Give this or `specification`.",
        },
        "operation": {
            "type": "string",
            "description": "One operation of an OpenAPI document or of a list of MCP tools: \
                its id, or a route such as POST /pets. The default is all of them.",
        },
        "example": {
            "type": "array",
            "items": { "type": "string" },
            "description": "Real values, each as NAME=VALUE: the ordinary value of every column \
                of that name.",
        },
    }));
    properties.extend(object(own));
    properties.into()
}

pub fn skip_schema() -> Value {
    json!({
        "type": "array",
        "items": { "type": "string" },
        "description": "Operations to leave out of all, each by its id or its route.",
    })
}

pub fn format_schema(description: &str) -> Value {
    let words: Vec<_> = Format::ALL.iter().map(|format| format.as_str()).collect();
    json!({ "type": "string", "enum": words, "description": description })
}
