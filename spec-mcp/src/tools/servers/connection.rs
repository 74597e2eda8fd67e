//! The tools that open or close a connection.

use casewise_probe::{Check, Destination};
use serde_json::{Value, json};

use super::replies::{finding, refusal};
use crate::tools::{Call, Definition, Effect, Reply};

const URL: &str = "A Streamable HTTP URL such as http://localhost:3000/mcp. If Casewise runs with \
                   --allow-commands, also the path of a script or a command line.";

pub const TEST_SERVER: Definition = Definition {
    name: "test_server",
    title: "Check an MCP server",
    description: "Connects to an MCP server, lists its tools with their schemas, its resources and \
                  its prompts, and disconnects. It leaves the connection of `connect_to_server` alone.",
    arguments: || {
        json!({
            "url": { "type": "string", "description": URL },
            "quick_test": {
                "type": "boolean",
                "default": true,
                "description": "With false, it also calls the tools ping, echo, health_check and \
                                add if they are marked read-only, reads the first resource and \
                                renders the first prompt.",
            },
        })
    },
    required: &["url"],
    paths: &[],
    effect: Effect::ActsOutside,
    run: test_server,
};

pub const CONNECT: Definition = Definition {
    name: "connect_to_server",
    title: "Connect to an MCP server",
    description: "Connects to an MCP server for the other tools to use, in place of any earlier \
                  connection. Give `url` or `command`. The values of `headers`, `auth` and `env` \
                  are hidden in every result.",
    arguments: || {
        let strings = |description| {
            let values = json!({ "type": "string" });
            json!({ "type": "object", "additionalProperties": values, "description": description })
        };
        json!({
            "url": { "type": "string", "description": URL },
            "headers": strings("HTTP headers for a URL."),
            "auth": {
                "anyOf": [{ "type": "string" }, { "type": "object" }],
                "description": r#"A bearer token for a URL, alone or as {"type": "bearer", "token": "…"}."#,
            },
            "command": {
                "type": "string",
                "description": "A program that serves on stdio. It needs --allow-commands.",
            },
            "args": { "type": "array", "items": { "type": "string" }, "description": "Its arguments." },
            "env": strings("Its variables, besides HOME, LOGNAME, PATH, SHELL, TERM and USER."),
            "cwd": { "type": "string", "description": "The folder that it starts in." },
        })
    },
    required: &[],
    paths: &[],
    effect: Effect::ActsOutside,
    run: connect,
};

pub const DISCONNECT: Definition = Definition {
    name: "disconnect",
    title: "Disconnect from the server",
    description: "Closes the connection, if there is one, and ends a server that was started for it.",
    arguments: || json!({}),
    required: &[],
    paths: &[],
    effect: Effect::ActsOutside,
    run: |call| finding(call.state.servers.inspector.disconnect()),
};

pub const STATUS: Definition = Definition {
    name: "get_connection_status",
    title: "Show the connection",
    description: "Says whether a server is connected, which one, and how many calls it has had.",
    arguments: || json!({}),
    required: &[],
    paths: &[],
    effect: Effect::Reads,
    run: |call| finding(call.state.servers.inspector.status()),
};

fn test_server(call: &Call) -> Reply {
    let destination =
        Destination { url: Some(call.required("url", Call::text)?), ..Destination::default() };
    let is_quick = call.value("quick_test")?.unwrap_or(true);
    let check = Check { full: !is_quick, timeout: Check::TIMEOUT };
    match destination.target(call.state.servers.settings.allow_commands) {
        Ok(target) => finding(check.run(&target, call.monitor.clone()).to_abridged_json()),
        Err(problem) => refusal(problem.into_check_result()),
    }
}

fn connect(call: &Call) -> Reply {
    let json = |name| call.value::<Value>(name).map(Option::unwrap_or_default);
    let destination = Destination {
        url: call.text("url")?,
        command: call.text("command")?,
        args: json("args")?,
        env: json("env")?,
        cwd: call.text("cwd")?,
        headers: json("headers")?,
        // A token may look like a number, and must keep its digits.
        auth: match call.text("auth") {
            Ok(Some(token)) if !token.starts_with('{') => token.into(),
            _ => json("auth")?,
        },
    };
    let servers = &call.state.servers;
    match destination.target(servers.settings.allow_commands) {
        Ok(target) => finding(servers.inspector.connect(&target, call.monitor.clone())),
        Err(problem) => refusal(problem.into_connect_result()),
    }
}
