//! The calls of a full check.

use std::time::Duration;

use casewise::error::wording::excerpt;
use serde::Serialize;
use serde_json::Value;

use super::arguments;
use super::error::CheckError;
use super::offers::Offers;
use crate::connection::{CallError, Connection};
use crate::json;
use crate::overview::{self, Statistics};

/// Being read-only is not enough: a tool that returns the environment is read-only too.
const SAFE_TOOLS: [&str; 4] = ["ping", "echo", "health_check", "add"];
/// A prompt's arguments have no schema. This passes for a number as well as for text.
const PLACEHOLDER: &str = "1";
const MOST_RESULT_BYTES: usize = 2000;

#[derive(Default, Serialize)]
pub(super) struct Trials {
    tools: Vec<Trial>,
    resources: Vec<Trial>,
    prompts: Vec<Trial>,
    pub skipped: Vec<Skipped>,
}

#[derive(Serialize)]
pub(super) struct Trial {
    #[serde(flatten)]
    pub subject: NameOrUri,
    success: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum NameOrUri {
    Name(String),
    Uri(String),
}

#[derive(Serialize)]
pub(super) struct Skipped {
    pub kind: &'static str,
    pub name: String,
    pub reason: String,
}

impl NameOrUri {
    pub fn label(&self) -> &str {
        let (NameOrUri::Name(label) | NameOrUri::Uri(label)) = self;
        label
    }
}

impl Trial {
    fn new(subject: NameOrUri, arguments: Option<Value>, error: Option<String>) -> Trial {
        Trial { subject, success: error.is_none(), arguments, result: None, error }
    }
}

impl Trials {
    pub fn run(
        &mut self,
        connection: &mut Connection,
        offers: &Offers,
        timeout: Duration,
    ) -> Result<(), CheckError> {
        let tools = offers.tools.as_deref().unwrap_or_default();
        for name in SAFE_TOOLS {
            // Of two tools with one name, either may be the one that runs.
            let namesakes: Vec<_> = tools.iter().filter(|tool| tool["name"] == name).collect();
            if let Some(reason) = namesakes.iter().find_map(|tool| why_it_may_write(tool)) {
                self.skip("tool", name, reason);
            } else if let Some(tool) = namesakes.first() {
                self.try_tool(connection, name, &tool["inputSchema"], timeout)?;
            }
        }
        if let Some(resource) = offers.resources.iter().flatten().next() {
            let uri = json::text(&resource["uri"]);
            let error = verdict(connection.read_resource(uri, timeout), timeout)?.err();
            self.resources.push(Trial::new(NameOrUri::Uri(uri.to_owned()), None, error));
        }
        if let Some(prompt) = offers.prompts.iter().flatten().next() {
            self.try_prompt(connection, prompt, timeout)?;
        }
        match self.statistics().errors {
            0 => Ok(()),
            failed => Err(CheckError {
                message: format!("{failed} of {} tests failed", self.all().count()),
                hint: "see the error of each test".to_owned(),
                is_cancelled: false,
            }),
        }
    }

    /// Each trial that ran, with its kind.
    pub fn all(&self) -> impl Iterator<Item = (&'static str, &Trial)> {
        let kinds =
            [("tool", &self.tools), ("resource", &self.resources), ("prompt", &self.prompts)];
        kinds.into_iter().flat_map(|(kind, trials)| trials.iter().map(move |trial| (kind, trial)))
    }

    pub fn statistics(&self) -> Statistics {
        let passed = |trials: &[Trial]| trials.iter().filter(|trial| trial.success).count() as u64;
        Statistics {
            tools_called: passed(&self.tools),
            resources_accessed: passed(&self.resources),
            prompts_executed: passed(&self.prompts),
            errors: self.all().filter(|(_, trial)| !trial.success).count() as u64,
        }
    }

    fn try_tool(
        &mut self,
        connection: &mut Connection,
        name: &str,
        schema: &Value,
        timeout: Duration,
    ) -> Result<(), CheckError> {
        let arguments = match arguments::choose(name, schema) {
            Ok(arguments) => arguments,
            Err(reason) => {
                self.skip("tool", name, reason);
                return Ok(());
            }
        };
        let called = verdict(connection.call_tool(name, arguments.clone(), timeout), timeout)?;
        let secrets = connection.secrets();
        let shown = |text: &str| excerpt(secrets.redact_quote(text).as_bytes(), MOST_RESULT_BYTES);
        let (result, error) = match called {
            // Clients put up with this, but their user sees nothing.
            Ok(result) if result["content"].is_null() && result["structuredContent"].is_null() => {
                (None, Some("the result has no `content`".to_owned()))
            }
            Ok(result) => {
                let output = match overview::tool_output(&result) {
                    Value::String(text) => shown(text).into(),
                    other => other.clone(),
                };
                (Some(output), overview::tool_error(&result).as_deref().map(shown))
            }
            Err(error) => (None, Some(error)),
        };
        let trial = Trial::new(NameOrUri::Name(name.to_owned()), Some(arguments), error);
        self.tools.push(Trial { result, ..trial });
        Ok(())
    }

    fn try_prompt(
        &mut self,
        connection: &mut Connection,
        prompt: &Value,
        timeout: Duration,
    ) -> Result<(), CheckError> {
        let name = json::text(&prompt["name"]);
        let required: Vec<_> = overview::required_arguments(prompt).collect();
        let arguments: Value = required.iter().map(|&name| (name, PLACEHOLDER)).collect();
        match connection.get_prompt(name, arguments.clone(), timeout) {
            // The server may be right to refuse a value that was made up.
            Err(CallError::Rpc { code: CallError::INVALID_PARAMS, message, .. })
                if !required.is_empty() =>
            {
                self.skip("prompt", name, &format!("it refuses made-up arguments: {message}"));
            }
            rendered => {
                let error = verdict(rendered, timeout)?.err();
                self.prompts.push(Trial::new(
                    NameOrUri::Name(name.to_owned()),
                    Some(arguments),
                    error,
                ));
            }
        }
        Ok(())
    }

    fn skip(&mut self, kind: &'static str, name: &str, reason: &str) {
        self.skipped.push(Skipped { kind, name: name.to_owned(), reason: reason.to_owned() });
    }
}

/// By the protocol's defaults, a tool that says nothing of itself writes, and destructively.
fn why_it_may_write(tool: &Value) -> Option<&'static str> {
    let hints = &tool["annotations"];
    if hints["destructiveHint"] == true {
        Some("it is marked destructive")
    } else if hints["readOnlyHint"] != true {
        Some("it is not marked read-only (`readOnlyHint`), so it may write")
    } else {
        None
    }
}

/// A cancellation ends the check, and any other error only fails its test.
fn verdict(
    reply: Result<Value, CallError>,
    timeout: Duration,
) -> Result<Result<Value, String>, CheckError> {
    match reply {
        Err(error @ CallError::Cancelled) => {
            let hint = "run it again".to_owned();
            Err(CheckError { message: error.to_string(), hint, is_cancelled: true })
        }
        reply => Ok(reply.map_err(|error| error.describe(timeout))),
    }
}
