//! A tool: how it is listed, and what runs it.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

use super::{Call, Reply};

pub struct Definition {
    pub name: &'static str,
    pub(super) title: &'static str,
    pub(super) description: &'static str,
    /// The schema of each argument, by its name.
    pub(super) arguments: fn() -> Value,
    pub(super) required: &'static [&'static str],
    /// The arguments that name a file or a folder. `"*"` is for a tool that always uses files.
    pub(super) paths: &'static [&'static str],
    pub(super) effect: Effect,
    pub(super) run: fn(&Call) -> Reply,
}

/// What a tool does beyond answering.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Reads,
    /// It writes files, and a second equal call changes nothing more.
    Writes,
    /// It asks another program or machine, and changes nothing there.
    ReadsOutside,
    ActsOutside,
}

impl Definition {
    pub fn describe(&self) -> Tool {
        let mut schema = object(json!({
            "type": "object",
            "properties": (self.arguments)(),
            "additionalProperties": false,
        }));
        if !self.required.is_empty() {
            schema.insert("required".to_owned(), self.required.into());
        }
        let hints = ToolAnnotations::new()
            .read_only(matches!(self.effect, Effect::Reads | Effect::ReadsOutside))
            .idempotent(self.effect != Effect::ActsOutside)
            .open_world(matches!(self.effect, Effect::ReadsOutside | Effect::ActsOutside));
        Tool::new(self.name, self.description.trim_end(), schema)
            .with_title(self.title)
            .with_annotations(hints)
    }

    pub fn uses_files(&self, arguments: &JsonObject) -> bool {
        let is_given = |name: &str| arguments.get(name).is_some_and(Value::is_string);
        self.paths.iter().any(|&name| name == "*" || is_given(name))
    }

    /// Blocks until the tool is done.
    pub fn call(&self, call: &Call) -> Reply {
        call.refuse_unknown(&object((self.arguments)()))?;
        (self.run)(call)
    }
}

pub(super) fn object(value: Value) -> JsonObject {
    match value {
        Value::Object(object) => object,
        _ => JsonObject::new(),
    }
}
