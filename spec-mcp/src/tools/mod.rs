//! The tools, with one folder for each set.

mod call;
mod generator;
mod quoting;
mod reply;
pub mod runs;
#[cfg(feature = "servers")]
pub mod servers;
#[cfg(feature = "web")]
pub mod web;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

pub use call::Call;
pub use reply::{Failure, Reply, to_result};

/// Tools that are offered together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ToolSet {
    /// Writes and audits tests from specs.
    Generator,
    /// Tests other MCP servers.
    #[cfg(feature = "servers")]
    Servers,
    /// Records test runs, and explains their failures.
    Runs,
    /// Tests web pages.
    #[cfg(feature = "web")]
    Web,
}

impl ToolSet {
    pub(crate) fn tools(self) -> &'static [Definition] {
        match self {
            ToolSet::Generator => generator::TOOLS,
            #[cfg(feature = "servers")]
            ToolSet::Servers => servers::TOOLS,
            ToolSet::Runs => runs::TOOLS,
            #[cfg(feature = "web")]
            ToolSet::Web => web::TOOLS,
        }
    }

    /// What an assistant is told about the set when it connects.
    pub(crate) fn instructions(self) -> &'static str {
        match self {
            ToolSet::Generator => generator::INSTRUCTIONS,
            #[cfg(feature = "servers")]
            ToolSet::Servers => servers::INSTRUCTIONS,
            ToolSet::Runs => runs::INSTRUCTIONS,
            #[cfg(feature = "web")]
            ToolSet::Web => web::INSTRUCTIONS,
        }
    }
}

/// What the sets keep from one call to the next.
pub struct State {
    #[cfg(feature = "servers")]
    pub servers: servers::State,
    pub runs: runs::State,
}

pub struct Definition {
    pub name: &'static str,
    title: &'static str,
    description: &'static str,
    /// The schema of each argument, by its name.
    arguments: fn() -> Value,
    required: &'static [&'static str],
    /// The arguments that name a file or a folder. `"*"` is for a tool that always uses files.
    paths: &'static [&'static str],
    effect: Effect,
    run: fn(&Call) -> Reply,
}

/// What a tool does beyond answering.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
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

fn object(value: Value) -> JsonObject {
    match value {
        Value::Object(object) => object,
        _ => JsonObject::new(),
    }
}
