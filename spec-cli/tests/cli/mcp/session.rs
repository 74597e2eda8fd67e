//! The server, spoken to in lines of JSON.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command};

use serde_json::{Value, json};

use crate::project::Project;

pub struct Session {
    pub child: Child,
    replies: BufReader<ChildStdout>,
}

impl Session {
    pub fn without_handshake(project: &Project) -> Session {
        Session::spawn(&mut project.command("mcp"))
    }

    /// Has the log on, so that every test shows that it stays off standard output.
    fn spawn(command: &mut Command) -> Session {
        let mut child = command.env("DEBUG", "1").spawn().unwrap();
        Session { replies: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub fn new(project: &Project) -> Session {
        Session::start(project, "mcp")
    }

    pub fn start(project: &Project, arguments: &str) -> Session {
        Session::of(&mut project.command(arguments))
    }

    pub fn of(command: &mut Command) -> Session {
        let mut session = Session::spawn(command);
        let client = json!({ "name": "test", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": client });
        assert_eq!(session.ask("initialize", hello)["serverInfo"]["name"], "casewise");
        session.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        session
    }

    pub fn send(&mut self, line: impl std::fmt::Display) {
        self.send_bytes(line.to_string().as_bytes());
    }

    pub fn send_bytes(&mut self, line: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask("tools/call", json!({ "name": tool, "arguments": arguments }))
    }

    /// The result of a request. `params` is pasted in as it displays.
    pub fn ask(&mut self, method: &str, params: impl std::fmt::Display) -> Value {
        self.send(format!(r#"{{"jsonrpc":"2.0","id":1,"method":"{method}","params":{params}}}"#));
        let reply = self.receive();
        assert!(reply["id"] == 1 && reply["result"].is_object(), "{reply}");
        reply["result"].clone()
    }

    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }
}

impl Drop for Session {
    /// The server ends when its input does, which `wait` closes.
    fn drop(&mut self) {
        let status = self.child.wait().unwrap();
        assert!(status.success() || std::thread::panicking(), "{status}");
    }
}
