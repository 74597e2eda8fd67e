//! A blocking connection to an MCP server, over stdio or Streamable HTTP.
//!
//! rmcp runs the protocol. Its typed results drop what they do not know, and its transports drop
//! what they cannot read, so each message passes through an `Inbox` first, which hands the caller
//! the reply as it came, or what was wrong with it.

mod background;
mod client;
mod deadline;
#[cfg(unix)]
mod detached;
mod diagnostics;
mod env_files;
mod error;
mod http;
mod inbox;
mod lists;
mod parse;
mod process;
mod process_tree;
mod refusal;
mod secrets;
mod shape;
mod stdio;
mod target;
mod text;

use std::sync::Arc;
use std::time::Duration;

use casewise::Monitor;
use serde_json::{Value, json};

pub use diagnostics::ProcessOutput;
pub use error::{CallError, OpenError};
pub use secrets::Secrets;
pub use target::Target;

pub(crate) use parse::parse_json;
pub(crate) use secrets::{REDACTED, base64_forms};
pub(crate) use target::{has_scheme, is_loopback};

use background::Background;
use client::{Client, ServerInfo};
use deadline::Deadline;

/// An open connection. Dropping it ends the server's process, if it has one.
///
/// Errors and diagnostics come without secrets. Results come as the server sent them, so pass them
/// through [`Connection::secrets`] before showing them.
pub struct Connection {
    client: Client,
    info: ServerInfo,
    target: Target,
    monitor: Arc<dyn Monitor>,
    has_listed_tools: bool,
    runtime: Background,
}

impl Connection {
    /// Starts or reaches the server, and agrees on a version of the protocol.
    pub fn open(
        target: &Target,
        timeout: Duration,
        monitor: Arc<dyn Monitor>,
    ) -> Result<Connection, OpenError> {
        let runtime = Background::start().map_err(|error| {
            OpenError::new(format!("cannot start a thread: {error}"), "close other programs")
        })?;
        let deadline = Deadline::after(timeout, &*monitor);
        let (client, info) = runtime.block_on(Client::open(target, &deadline))?;
        let target = target.clone();
        Ok(Connection { client, info, target, monitor, has_listed_tools: false, runtime })
    }

    /// What the server said about itself.
    pub fn info(&self) -> &ServerInfo {
        &self.info
    }

    /// The values that must appear in no output.
    pub fn secrets(&self) -> &Secrets {
        self.target.secrets()
    }

    /// Sets what can cancel the calls from now on.
    pub fn set_monitor(&mut self, monitor: Arc<dyn Monitor>) {
        self.monitor = monitor;
    }

    /// The result of a tool, which may have `isError` set.
    pub fn call_tool(
        &mut self,
        name: &str,
        arguments: Value,
        timeout: Duration,
    ) -> Result<Value, CallError> {
        // A stateless server may want arguments repeated as headers. rmcp learns which from the
        // list; without one, the call itself will say what is wrong.
        if self.info.is_stateless && !self.target.is_command() && !self.has_listed_tools {
            let _ = self.list_tools(timeout);
        }
        let params = json!({ "name": name, "arguments": arguments });
        self.request("tools/call", params, timeout, shape::tool_result)
    }

    /// The result of reading a resource, with its `contents`.
    pub fn read_resource(&mut self, uri: &str, timeout: Duration) -> Result<Value, CallError> {
        self.request("resources/read", json!({ "uri": uri }), timeout, shape::resource)
    }

    /// The result of rendering a prompt, with its `messages`.
    pub fn get_prompt(
        &mut self,
        name: &str,
        arguments: Value,
        timeout: Duration,
    ) -> Result<Value, CallError> {
        let params = json!({ "name": name, "arguments": arguments });
        self.request("prompts/get", params, timeout, shape::prompt)
    }

    /// Whether the server's process has ended.
    pub fn is_lost(&self) -> bool {
        self.client.is_lost()
    }

    /// What the server's process has shown so far.
    pub fn diagnostics(&self) -> ProcessOutput {
        self.client.diagnostics(self.secrets())
    }

    /// Disconnects, and ends the server's process with all that it started.
    pub fn close(mut self) -> ProcessOutput {
        self.runtime.block_on(self.client.close());
        self.diagnostics()
    }

    fn request(
        &mut self,
        method: &str,
        params: Value,
        timeout: Duration,
        check: fn(&Value) -> Result<(), String>,
    ) -> Result<Value, CallError> {
        let deadline = Deadline::after(timeout, &*self.monitor);
        let reply = self.runtime.block_on(self.client.complete(method, params, &deadline));
        let checked = reply.and_then(|result| {
            self.check_complete(&result)?;
            check(&result).map(|()| result).map_err(CallError::Malformed)
        });
        checked.map_err(|error| error.redacted(self.secrets()))
    }

    /// Where the protocol has `resultType`, one that this client does not know is invalid.
    fn check_complete(&self, result: &Value) -> Result<(), CallError> {
        let kind = &result["resultType"];
        if self.info.is_stateless && !kind.is_null() && kind != "complete" {
            return Err(CallError::Malformed(format!("`resultType` may not be {kind} here")));
        }
        Ok(())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.runtime.block_on(self.client.close());
    }
}
