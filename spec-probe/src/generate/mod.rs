//! Writes a suite from the schemas of a server's tools. No tool is called.

mod cases;
mod examples;
mod file;
mod secrecy;
mod selection;
mod text;

use std::sync::Arc;

use casewise::error::error;
use casewise::error::wording::{counted, printable_line};
use casewise::{Error, Monitor, Options, Spec};
use serde_json::{Map, Value, json};

pub use file::SuiteFile;
pub use selection::ToolSelection;

use crate::connection::{Connection, ProcessOutput, Secrets, Target};
use crate::runner::START_TIMEOUT;
use crate::suite::{DEFAULT_TIMEOUT_MS, VERSION, compile_schema};

/// A suite for the user to review.
pub struct GeneratedSuite {
    /// The content of its file. The same tools give the same bytes.
    pub text: String,
    /// Lines for people: what was left out, then what is in.
    pub notes: Vec<String>,
}

/// Lists the server's tools, disconnects, and makes the cases of those that are selected.
///
/// Each example is `NAME=VALUE`, or `TOOL.NAME=VALUE` for one tool.
pub fn generate_suite(
    target: &Target,
    selection: &ToolSelection,
    examples: &[String],
    options: Options,
    monitor: Arc<dyn Monitor>,
) -> Result<GeneratedSuite, Error> {
    let mut connection = Connection::open(target, START_TIMEOUT, monitor.clone())?;
    let server =
        connection.info().identity["name"].as_str().map(|name| target.secrets().redact(name));
    let tools = connection.list_tools(START_TIMEOUT);
    let diagnostics = connection.close();
    let mut tools = tools.map_err(|why| {
        let message = format!(
            "cannot list the tools: {why}\n{}",
            diagnostics.describe(ProcessOutput::STDERR_LINES)
        );
        let hint = why.hint().unwrap_or("`casewise server check` shows what the server offers");
        error(message.trim_end(), hint)
    })?;
    tools.iter_mut().for_each(|tool| secrecy::drop_defaults(tool, target.secrets()));

    let mut draft = Draft::default();
    let selected = selection.apply(&tools, &mut draft.notes)?;
    let options = options.monitor(monitor.clone());
    let mut specs = Vec::new();
    for (&name, tool) in &selected {
        match cases::spec(name, &tool["inputSchema"]) {
            Ok(spec) => specs.push((name, spec)),
            Err(why) => draft.notes.push(format!("warning: {name}: the tool is left out: {why}")),
        }
    }
    specs.sort_by_key(|(name, _)| running_order(name, selected[name]));
    for (name, spec) in examples::give(examples, specs)? {
        draft.add(name, selected[name], &spec, &options, target.secrets());
        if monitor.should_stop() {
            return Err(error("interrupted", "nothing was written"));
        }
    }
    let noise = diagnostics.describe(0);
    draft.notes.extend(noise.lines().map(str::to_owned));
    draft.notes.iter_mut().for_each(|note| *note = target.secrets().redact(note));
    draft.finish(server.as_deref().filter(|name| !name.trim().is_empty()).unwrap_or("server"))
}

/// Tools that create or add run first, and those that destroy last, so that the others find their data.
fn running_order(name: &str, tool: &Value) -> u8 {
    let hints = &tool["annotations"];
    match (hints["readOnlyHint"] == true, hints["destructiveHint"].as_bool()) {
        (false, Some(false) | None) if name.to_lowercase().contains("create") => 0,
        (false, Some(false)) => 1,
        (true, _) => 2,
        (false, None) => 3,
        (false, Some(true)) => 4,
    }
}

#[derive(Default)]
struct Draft {
    /// The names of the tools that have cases.
    tools: Vec<String>,
    /// What goes under `casewise.tools`.
    settings: Map<String, Value>,
    cases: Vec<Value>,
    notes: Vec<String>,
}

impl Draft {
    fn add(&mut self, name: &str, tool: &Value, spec: &Spec, options: &Options, secrets: &Secrets) {
        let mut warn = |warning: String| self.notes.push(format!("warning: {name}: {warning}"));
        let cases = match cases::of(tool, spec, options, secrets, &mut warn) {
            Ok(cases) => cases,
            Err(reason) => return warn(format!("the tool is left out: {reason}")),
        };
        if let Some(schema) = tool.get("outputSchema").filter(|schema| !schema.is_null()) {
            match compile_schema(schema) {
                Ok(_) if secrecy::reveals(schema, secrets) => {
                    warn("its output is not checked, as its schema holds a secret".into());
                }
                Ok(_) => {
                    self.settings.insert(name.into(), json!({ "outputSchema": schema }));
                }
                Err(why) => {
                    warn(format!("its output is not checked, as its schema is wrong: {why}"))
                }
            }
        }
        self.tools.push(name.into());
        self.cases.extend(cases);
    }

    fn finish(self, server: &str) -> Result<GeneratedSuite, Error> {
        let mut notes: Vec<_> = self.notes.iter().map(|note| printable_line(note)).collect();
        if self.tools.is_empty() {
            let message = format!("no selected tool has cases\n{}", notes.join("\n"));
            return Err(error(message, "correct their schemas, or select other tools"));
        }
        let mut cases = cases::listings(&self.tools);
        cases.extend(self.cases);
        let (count, tools) = (counted(cases.len(), "case"), counted(self.tools.len(), "tool"));
        notes.push(printable_line(&format!(
            "{server}: {count} for {tools}: {}",
            self.tools.join(", ")
        )));
        let mut suite = json!({
            "schemaVersion": 1,
            "id": server,
            "name": server,
            "defaultTimeoutMs": DEFAULT_TIMEOUT_MS,
            "casewise": { "version": VERSION, "restart": true, "errors": "judged", "tools": self.settings },
        });
        suite["cases"] = cases.into();
        Ok(GeneratedSuite { text: text::stamped(suite), notes })
    }
}
