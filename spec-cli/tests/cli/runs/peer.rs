//! An MCP server in a child process: Casewise's own, or the real memory server.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::graph::Graph;
use crate::project::{Project, repository};

pub const STORE: &str = ".casewise/runs.jsonl";

pub fn memory_script() -> PathBuf {
    repository().join("node_modules/@modelcontextprotocol/server-memory/dist/index.js")
}

pub struct Peer {
    pub child: Child,
    replies: BufReader<ChildStdout>,
}

impl Peer {
    pub fn start(command: &mut Command) -> Peer {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let mut peer = Peer { replies: BufReader::new(child.stdout.take().unwrap()), child };
        let client = json!({ "name": "test", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        peer.send(&json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello }));
        peer.receive().unwrap();
        peer.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        peer
    }

    /// Casewise's tools, on the project's `memory.jsonl`.
    pub fn recorder(project: &Project) -> Peer {
        Peer::start(&mut project.command("mcp --tools runs --store memory.jsonl"))
    }

    pub fn memory(file: &Path) -> Peer {
        Peer::start(Command::new("node").arg(memory_script()).env("MEMORY_FILE_PATH", file))
    }

    fn send(&mut self, message: &Value) {
        // A server that was killed shows in the missing reply.
        let _ = self.child.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes());
    }

    fn receive(&mut self) -> Option<Value> {
        let mut line = String::new();
        self.replies.read_line(&mut line).ok()?;
        serde_json::from_str(&line).ok()
    }

    /// The result, or the text of a failure.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let params = json!({ "name": tool, "arguments": arguments });
        self.send(&json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }));
        let result = self.receive().ok_or("no reply")?["result"].take();
        if result["isError"] == true || result.is_null() {
            return Err(result["content"][0]["text"].as_str().unwrap().to_owned());
        }
        Ok(result)
    }

    #[track_caller]
    pub fn graph(&mut self) -> Graph {
        Graph(self.call("read_graph", json!({})).unwrap()["structuredContent"].take())
    }

    pub fn start_session(&mut self) -> Result<Value, String> {
        let environment = json!({ "os": "Linux", "python_version": "3.12.0" });
        self.call("record_session_start", json!({ "environment": environment }))
    }

    pub fn pass(&mut self, nodeid: &str) -> Result<Value, String> {
        let result = json!({ "nodeid": nodeid, "outcome": "passed", "duration": 0.5 });
        self.call("record_test_outcome", result)
    }

    pub fn fail(&mut self, nodeid: &str, error: &str) -> Result<Value, String> {
        let result =
            json!({ "nodeid": nodeid, "outcome": "failed", "duration": 1, "error": error });
        self.call("record_test_outcome", result)
    }

    pub fn finish_session(&mut self) -> Result<Value, String> {
        let summary =
            json!({ "total_tests": 2, "passed": 1, "failed": 1, "skipped": 0, "exitstatus": 1 });
        self.call("record_session_finish", json!({ "summary": summary }))
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
