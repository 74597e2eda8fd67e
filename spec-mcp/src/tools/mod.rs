//! The generator's tools, with one file for each.

mod audit;
mod call;
mod generate;
mod operations;
mod reply;
mod validate;

use casewise::Format;
use rmcp::ErrorData;
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

pub use call::Call;
pub use reply::{Failure, Reply, to_result};

const TOOLS: [Definition; 3] = [generate::TOOL, validate::TOOL, audit::TOOL];

/// The arguments that name a file.
const PATHS: [&str; 3] = ["path", "output", "casesPath"];

struct Definition {
    name: &'static str,
    title: &'static str,
    description: &'static str,
    /// The schemas of its arguments, besides those that give the spec.
    arguments: fn() -> Value,
    is_read_only: bool,
    run: fn(&Call) -> Reply,
}

pub fn list() -> Vec<Tool> {
    TOOLS.iter().map(Definition::describe).collect()
}

/// The named tool, with a check of its arguments' names in front.
pub fn find(name: &str) -> Result<impl Fn(&Call) -> Reply + Send + use<>, ErrorData> {
    let tool = TOOLS.into_iter().find(|tool| tool.name == name).ok_or_else(|| {
        let names = TOOLS.map(|tool| tool.name).join(", ");
        ErrorData::invalid_params(format!("there is no tool `{name}`; use one of {names}"), None)
    })?;
    Ok(move |call: &Call| {
        call.refuse_unknown(&tool.properties())?;
        (tool.run)(call)
    })
}

pub fn uses_files(arguments: &JsonObject) -> bool {
    PATHS.iter().any(|&name| arguments.get(name).is_some_and(Value::is_string))
}

impl Definition {
    fn describe(&self) -> Tool {
        let mut schema = object(json!({ "type": "object", "additionalProperties": false }));
        schema.insert("properties".to_owned(), self.properties().into());
        let hints =
            ToolAnnotations::new().read_only(self.is_read_only).idempotent(true).open_world(false);
        Tool::new(self.name, self.description.trim_end(), schema)
            .with_title(self.title)
            .with_annotations(hints)
    }

    fn properties(&self) -> JsonObject {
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
        properties.extend(object((self.arguments)()));
        properties
    }
}

fn object(value: Value) -> JsonObject {
    match value {
        Value::Object(object) => object,
        _ => JsonObject::new(),
    }
}

fn format_schema(description: &str) -> Value {
    let words: Vec<_> = Format::ALL.iter().map(|format| format.as_str()).collect();
    json!({ "type": "string", "enum": words, "description": description })
}
