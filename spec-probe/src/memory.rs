//! A memory server that runs are recorded through.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use casewise::error::error;
use casewise::{Error, Monitor};
use casewise_runs::MemoryServer;
use serde_json::Value;

use crate::command_line;
use crate::connection::{Connection, Target, has_scheme};

/// `npx` may have to fetch the server, and the server's own cost grows with the square of a run.
const TIMEOUT: Duration = Duration::from_secs(120);
const FILE_VARIABLE: &str = "MEMORY_FILE_PATH";

/// It connects at the first call, and again after one that got no answer.
pub struct MemoryClient {
    target: Target,
    connection: Mutex<Option<Connection>>,
}

impl MemoryClient {
    /// `server` is a URL, or a command with the quotes of a POSIX shell. On Windows a backslash is
    /// an ordinary character.
    pub fn new(server: &str) -> Result<MemoryClient, Error> {
        let server = server.trim();
        let target = if has_scheme(server) { Target::url(server)? } else { command(server)? };
        Ok(MemoryClient { target, connection: Mutex::default() })
    }

    fn connection(&self) -> MutexGuard<'_, Option<Connection>> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn failed(&self, tool: &str, why: &str) -> Error {
        error(
            format!("the memory server failed in `{tool}`: {}", self.target.secrets().redact(why)),
            format!("check that `{}` is a memory server, and that its file is sound", self.target),
        )
    }
}

fn command(line: &str) -> Result<Target, Error> {
    let words = command_line::split(line).unwrap_or_default();
    let (program, arguments) = words.split_first().ok_or_else(|| {
        let hint =
            "give a URL, or a command such as \"npx -y @modelcontextprotocol/server-memory\"";
        error("the memory server's command is empty, or has an open quote", hint)
    })?;
    let mut target = Target::command(program, arguments);
    // The server would start a relative path at the folder of its own code.
    if let Some(Ok(file)) = std::env::var_os(FILE_VARIABLE).map(std::path::absolute) {
        target.set_env(FILE_VARIABLE, file)?;
    }
    Ok(target)
}

impl MemoryServer for MemoryClient {
    fn call(&self, tool: &str, arguments: Value) -> Result<Value, Error> {
        let mut slot = self.connection();
        let mut connection = match slot.take().filter(|connection| !connection.is_lost()) {
            Some(connection) => connection,
            None => Connection::open(&self.target, TIMEOUT, Arc::new(Uninterrupted))?,
        };
        let mut result = connection
            .call_tool(tool, arguments, TIMEOUT)
            .map_err(|why| self.failed(tool, &why.to_string()))?;
        *slot = Some(connection);

        let structured = result.get_mut("structuredContent").map(Value::take);
        let text = result["content"][0]["text"].as_str().unwrap_or_default();
        if result["isError"] == true {
            return Err(self.failed(tool, text));
        }
        // Older servers have their JSON only as text.
        Ok(structured.unwrap_or_else(|| serde_json::from_str(text).unwrap_or_default()))
    }

    fn close(&self) {
        self.connection().take();
    }
}

impl fmt::Debug for MemoryClient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MemoryClient").field(&self.target).finish()
    }
}

/// A change takes several calls, and is better finished than left half made.
struct Uninterrupted;

impl Monitor for Uninterrupted {}
