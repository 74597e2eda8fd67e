//! A connection and a server's offers, in the words of mcp-test-mcp.

use serde::Serialize;
use serde_json::{Value, json};

use crate::connection::{Connection, ProcessOutput, Target};
use crate::json::{array, text};

/// The `connection` of a report. It holds no secret.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Overview {
    pub server_url: String,
    pub transport: &'static str,
    connected_at: String,
    pub server_info: Value,
    pub statistics: Statistics,
    headers_provided: bool,
    auth_type: Option<&'static str>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Statistics {
    pub tools_called: u64,
    pub resources_accessed: u64,
    pub prompts_executed: u64,
    pub errors: u64,
}

impl Overview {
    pub fn new(target: &Target, connection: &Connection) -> Overview {
        let info = connection.info();
        let mut server_info = json!({
            "name": info.identity["name"],
            "version": info.identity["version"],
            "protocol_version": info.protocol_version,
            "capabilities": {
                "tools": info.offers("tools"),
                "resources": info.offers("resources"),
                "prompts": info.offers("prompts"),
            },
        });
        target.secrets().redact_json(&mut server_info);
        Overview {
            server_url: target.to_string(),
            transport: if target.is_command() { "stdio" } else { "streamable-http" },
            connected_at: format!("{:.3}", jiff::Timestamp::now()),
            server_info,
            statistics: Statistics::default(),
            headers_provided: target.has_headers(),
            auth_type: target.has_bearer_token().then_some("bearer"),
        }
    }
}

pub(crate) fn tool(tool: &Value) -> Value {
    json!({
        "name": tool["name"],
        "description": text(&tool["description"]),
        "input_schema": tool.get("inputSchema").unwrap_or(&json!({})),
    })
}

pub(crate) fn resource(resource: &Value) -> Value {
    json!({
        "uri": resource["uri"],
        "name": text(&resource["name"]),
        "description": text(&resource["description"]),
        "mimeType": resource["mimeType"],
    })
}

pub(crate) fn prompt(prompt: &Value) -> Value {
    let argument = |argument: &Value| {
        json!({
            "name": argument["name"],
            "description": text(&argument["description"]),
            "required": argument["required"] == true,
        })
    };
    json!({
        "name": prompt["name"],
        "description": text(&prompt["description"]),
        "arguments": array(&prompt["arguments"]).iter().map(argument).collect::<Value>(),
    })
}

/// The names of the arguments that a prompt cannot do without.
pub(crate) fn required_arguments(prompt: &Value) -> impl Iterator<Item = &str> {
    let arguments = array(&prompt["arguments"]).iter();
    arguments
        .filter(|argument| argument["required"] == true)
        .map(|argument| text(&argument["name"]))
}

/// The text of a tool's first content item, or else what it has in its place.
pub(crate) fn tool_output(result: &Value) -> &Value {
    match result["content"].get(0) {
        Some(item) => item.get("text").or(item.get("data")).unwrap_or(item),
        None => &result["structuredContent"],
    }
}

/// What a tool says about its failure, if it failed.
pub(crate) fn tool_error(result: &Value) -> Option<String> {
    (result["isError"] == true).then(|| match tool_output(result) {
        Value::Null => "the tool failed, and did not say why".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    })
}

/// To two decimal places.
pub(crate) fn milliseconds_since(start: std::time::Instant) -> f64 {
    (start.elapsed().as_secs_f64() * 100_000.0).round() / 100.0
}

/// How the server's process ended, with the last lines that it printed.
pub(crate) fn diagnostics(diagnostics: &ProcessOutput) -> Value {
    json!({
        "exit_code": diagnostics.exit_code,
        "signal": diagnostics.signal,
        "ended_by_casewise": diagnostics.ended_by_us,
        "stderr": diagnostics.stderr_tail(ProcessOutput::STDERR_LINES),
        "noise": diagnostics.noise,
        "noise_count": diagnostics.noise_count,
    })
}
