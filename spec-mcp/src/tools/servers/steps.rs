//! The tools that use the held connection.

use casewise_probe::Step;
use rmcp::model::JsonObject;
use serde_json::{Value, json};

use super::replies::finding;
use crate::tools::{Call, Definition, Effect, Reply, ToolError};

pub const LIST_TOOLS: Definition = Definition {
    name: "list_tools",
    title: "List the server's tools",
    description: "Lists the connected server's tools, each with its input schema.",
    arguments: || json!({}),
    required: &[],
    paths: &[],
    effect: Effect::ReadsOutside,
    run: |call| take(call, &Step::ListTools),
};

pub const CALL_TOOL: Definition = Definition {
    name: "call_tool",
    title: "Call a tool of the server",
    description: "Calls a tool of the connected server, with whatever effects that tool has. \
                  `result` is the text of the first content item.",
    arguments: || name_and_arguments("tool"),
    required: &["name"],
    paths: &[],
    effect: Effect::ActsOutside,
    run: |call| take(call, &Step::CallTool(call.required("name", Call::text)?, arguments(call)?)),
};

pub const LIST_RESOURCES: Definition = Definition {
    name: "list_resources",
    title: "List the server's resources",
    description: "Lists the connected server's resources.",
    run: |call| take(call, &Step::ListResources),
    ..LIST_TOOLS
};

pub const READ_RESOURCE: Definition = Definition {
    name: "read_resource",
    title: "Read a resource of the server",
    description: "Reads a resource of the connected server. Binary content comes as base64.",
    arguments: || json!({ "uri": { "type": "string", "description": "The resource's URI." } }),
    required: &["uri"],
    run: |call| take(call, &Step::ReadResource(call.required("uri", Call::text)?)),
    ..LIST_TOOLS
};

pub const LIST_PROMPTS: Definition = Definition {
    name: "list_prompts",
    title: "List the server's prompts",
    description: "Lists the connected server's prompts, each with its arguments.",
    run: |call| take(call, &Step::ListPrompts),
    ..LIST_TOOLS
};

pub const GET_PROMPT: Definition = Definition {
    name: "get_prompt",
    title: "Render a prompt of the server",
    description: "Renders a prompt of the connected server, and gives its messages.",
    arguments: || name_and_arguments("prompt"),
    required: &["name"],
    run: |call| take(call, &Step::GetPrompt(call.required("name", Call::text)?, arguments(call)?)),
    ..LIST_TOOLS
};

fn name_and_arguments(kind: &str) -> Value {
    json!({
        "name": { "type": "string", "description": format!("The {kind}'s name.") },
        "arguments": { "type": "object", "description": format!("The {kind}'s arguments.") },
    })
}

fn arguments(call: &Call) -> Result<JsonObject, ToolError> {
    Ok(call.value("arguments")?.unwrap_or_default())
}

fn take(call: &Call, step: &Step<'_>) -> Reply {
    finding(call.state.servers.inspector.take(step, call.monitor.clone()))
}
