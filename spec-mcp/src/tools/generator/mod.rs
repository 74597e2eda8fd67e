//! The tool set `generator`, with one file for each tool.

mod audit;
mod generate;
mod operations;
mod validate;

use casewise::Format;
use serde_json::{Value, json};

use super::{Definition, object};

pub const TOOLS: &[Definition] = &[generate::TOOL, validate::TOOL, audit::TOOL];

pub const INSTRUCTIONS: &str = "\
Casewise turns a description of a function's inputs into a small test suite that covers their \
boundaries and combinations. Write the spec from the requirements rather than from the code, \
check it with validate-spec, and write the tests with generate-test-code. These tools never save \
the spec: write it to a file beside the tests yourself, and change them by editing the spec and generating again.";

/// The schemas of the arguments that give a spec, and then of a tool's own.
pub(super) fn with_spec(own: Value) -> Value {
    let mut properties = object(json!({
        "specification": {
            "anyOf": [{ "type": "object" }, { "type": "string" }],
            "description": "The spec: an object, or the text of a spec or of a PICT model. \
                Give this or `path`. Send text if a number has more than 15 digits.",
        },
        "path": {
            "type": "string",
            "description": "A file that holds the spec or a PICT model: absolute, or \
                relative to the project's folder. Give this or `specification`.",
        },
        "operation": {
            "type": "string",
            "description": "One operation of an OpenAPI document or of a list of MCP tools: \
                its id, or a route such as POST /pets. The default is all of them.",
        },
    }));
    properties.extend(object(own));
    properties.into()
}

fn format_schema(description: &str) -> Value {
    let words: Vec<_> = Format::ALL.iter().map(|format| format.as_str()).collect();
    json!({ "type": "string", "enum": words, "description": description })
}
