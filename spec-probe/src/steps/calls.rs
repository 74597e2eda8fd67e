//! The steps that ask the connected server for something.

use std::time::{Duration, Instant};

use casewise::error::suggest;
use serde_json::{Map, Value, json};

use super::error::{StepError, StepErrorKind};
use crate::check::{self, Check};
use crate::connection::{CallError, Connection};
use crate::json;
use crate::overview::{self, Statistics};

const TIMEOUT: Duration = Check::TIMEOUT;
/// The code for a missing resource in the protocol's earlier versions.
const RESOURCE_NOT_FOUND: i64 = -32002;
/// How the official SDKs begin a tool error about its arguments.
const VALIDATION_PREFIXES: [&str; 2] = ["MCP error -32602", "Input validation error"];

/// Something to ask of the connected server.
#[derive(Debug)]
pub enum Step<'a> {
    /// Lists the tools with their schemas.
    ListTools,
    /// Calls the tool of this name, with these arguments.
    CallTool(&'a str, Map<String, Value>),
    /// Lists the resources.
    ListResources,
    /// Reads the resource with this URI.
    ReadResource(&'a str),
    /// Lists the prompts with their arguments.
    ListPrompts,
    /// Renders the prompt of this name, with these arguments.
    GetPrompt(&'a str, Map<String, Value>),
}

impl Step<'_> {
    /// The key of its result, and what stands there after a failure.
    pub(super) fn result_key(&self) -> (&'static str, Value) {
        match self {
            Step::ListTools => ("tools", json!([])),
            Step::CallTool(..) => ("tool_call", Value::Null),
            Step::ListResources => ("resources", json!([])),
            Step::ReadResource(_) => ("resource", Value::Null),
            Step::ListPrompts => ("prompts", json!([])),
            Step::GetPrompt(..) => ("prompt", Value::Null),
        }
    }

    pub(super) fn run(
        &self,
        connection: &mut Connection,
        statistics: &mut Statistics,
    ) -> Result<Value, StepError> {
        let each = |listed: Result<Vec<Value>, CallError>, show: fn(&Value) -> Value| {
            Ok(listed.map_err(StepError::of_call)?.iter().map(show).collect())
        };
        match self {
            Step::ListTools => each(connection.list_tools(TIMEOUT), overview::tool),
            Step::ListResources => each(connection.list_resources(TIMEOUT), overview::resource),
            Step::ListPrompts => each(connection.list_prompts(TIMEOUT), overview::prompt),
            Step::CallTool(name, arguments) => {
                call_tool(connection, name, arguments.clone().into())
                    .inspect(|_| statistics.tools_called += 1)
                    .map_err(|problem| problem.with("tool_name", *name))
            }
            Step::ReadResource(uri) => read_resource(connection, uri)
                .inspect(|_| statistics.resources_accessed += 1)
                .map_err(|problem| problem.with("uri", *uri)),
            Step::GetPrompt(name, arguments) => get_prompt(connection, name, arguments)
                .inspect(|_| statistics.prompts_executed += 1)
                .map_err(|problem| problem.with("prompt_name", *name)),
        }
    }
}

fn call_tool(
    connection: &mut Connection,
    name: &str,
    arguments: Value,
) -> Result<Value, StepError> {
    let start = Instant::now();
    let (problem, blames_arguments) = match connection.call_tool(name, arguments.clone(), TIMEOUT) {
        Ok(result) => match overview::tool_error(&result) {
            None => {
                let duration = overview::milliseconds_since(start);
                return Ok(json!({
                    "tool_name": name,
                    "arguments": arguments,
                    "result": overview::tool_output(&result),
                    "execution": { "duration_ms": duration, "success": true },
                }));
            }
            Some(error) => {
                let is_validation = VALIDATION_PREFIXES.iter().any(|one| error.starts_with(one));
                let hint = "the tool itself reported this; see its message";
                (StepError::new(StepErrorKind::ExecutionError, error, hint), is_validation)
            }
        },
        Err(error @ CallError::Rpc { code, .. }) => {
            (StepError::of_call(error), code == CallError::INVALID_PARAMS)
        }
        Err(error) => return Err(StepError::of_call(error)),
    };
    // Servers word these failures as they like, so their own list decides.
    let Ok(tools) = connection.list_tools(TIMEOUT) else { return Err(problem) };
    Err(match find(&tools, name) {
        Err(hint) => problem.retyped(StepErrorKind::ToolNotFound, hint),
        Ok(tool)
            if blames_arguments || check::fits(&tool["inputSchema"], &arguments) == Some(false) =>
        {
            problem.retyped(
                StepErrorKind::InvalidArguments,
                "`list_tools` shows the tool's `input_schema`",
            )
        }
        Ok(_) => problem,
    })
}

fn read_resource(connection: &mut Connection, uri: &str) -> Result<Value, StepError> {
    let error = match connection.read_resource(uri, TIMEOUT) {
        Ok(result) => {
            let first = &result["contents"][0];
            let content = first.get("text").unwrap_or(&first["blob"]);
            return Ok(json!({ "uri": uri, "mimeType": first["mimeType"], "content": content }));
        }
        Err(error) => error,
    };
    // The list cannot decide here: a URI may come from a template.
    let is_missing = says_not_found(&error);
    let problem = StepError::of_call(error);
    let hint = "`list_resources` shows the URIs";
    Err(if is_missing { problem.retyped(StepErrorKind::ResourceNotFound, hint) } else { problem })
}

fn says_not_found(error: &CallError) -> bool {
    let CallError::Rpc { code, message, .. } = error else { return false };
    let message = message.to_lowercase();
    [RESOURCE_NOT_FOUND, CallError::INVALID_PARAMS, CallError::METHOD_NOT_FOUND].contains(code)
        || message.contains("not found")
        || message.contains("unknown resource")
}

fn get_prompt(
    connection: &mut Connection,
    name: &str,
    arguments: &Map<String, Value>,
) -> Result<Value, StepError> {
    // The protocol has only strings here.
    let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let given = arguments.iter().filter(|(_, value)| !value.is_null());
    let texts: Value = given.map(|(name, value)| (name, as_text(value))).collect();
    let (problem, code) = match connection.get_prompt(name, texts.clone(), TIMEOUT) {
        Ok(result) => {
            let description = json::text(&result["description"]);
            let messages = &result["messages"];
            return Ok(json!({ "name": name, "description": description, "messages": messages }));
        }
        Err(error @ CallError::Rpc { code, .. }) => (StepError::of_call(error), code),
        Err(error) => return Err(StepError::of_call(error)),
    };
    let Ok(prompts) = connection.list_prompts(TIMEOUT) else { return Err(problem) };
    let lacks_one = |prompt| overview::required_arguments(prompt).any(|name| texts[name].is_null());
    Err(match find(&prompts, name) {
        Err(hint) => problem.retyped(StepErrorKind::PromptNotFound, hint),
        Ok(prompt) if code == CallError::INVALID_PARAMS || lacks_one(prompt) => problem.retyped(
            StepErrorKind::InvalidArguments,
            "`list_prompts` shows the prompt's arguments",
        ),
        Ok(_) => problem,
    })
}

/// The item of this name, or a hint at the names that there are.
fn find<'a>(items: &'a [Value], name: &str) -> Result<&'a Value, String> {
    items.iter().find(|item| item["name"] == name).ok_or_else(|| match items {
        [] => "the server lists none".to_owned(),
        _ => suggest(name, items.iter().map(|item| json::text(&item["name"]))),
    })
}
