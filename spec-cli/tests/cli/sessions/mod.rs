//! `casewise test --record-session` and `--session`, with real servers and a real API.

mod clients;
mod credentials;
mod files;
mod keys;
mod mcpeak;
mod misses;
mod startup;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::project::{Project, Run, repository};

const RECORD: &str = "--record-session session.json";
const REPLAY: &str = "--session session.json";

fn source(name: &str) -> PathBuf {
    repository().join("spec-cli/tests/cli/sessions").join(name)
}

fn python() -> PathBuf {
    repository().join(".venv/bin/python")
}

fn node_server() -> Vec<PathBuf> {
    vec!["node".into(), source("server.mjs")]
}

fn python_server() -> Vec<PathBuf> {
    vec![python(), "-B".into(), source("server.py")]
}

/// The API of `api.py`, which runs until this is dropped.
struct Api {
    process: Child,
    http: String,
    https: String,
    /// Refuses every connection.
    closed: String,
}

impl Api {
    fn start(project: &Project) -> Api {
        let mut command = Command::new(python());
        command.arg(source("api.py")).current_dir(project.path(""));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let ports: Vec<_> = line.split_whitespace().collect();
        let url = |scheme, at: usize| format!("{scheme}://127.0.0.1:{}", ports[at]);
        Api { process, http: url("http", 0), https: url("https", 1), closed: url("http", 2) }
    }
}

impl Drop for Api {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Writes a suite with a case for each order to the servers' tool. Each passes, whatever comes of it.
fn write_suite(project: &Project, orders: &[Value]) {
    let case = |(at, order): (usize, &Value)| {
        json!({
            "id": format!("c{at}"),
            "name": format!("call {at}"),
            "operation": { "type": "callTool", "tool": "call", "input": { "order": order } },
            "assertions": [{ "type": "isError", "expected": false }],
        })
    };
    let cases: Vec<_> = orders.iter().enumerate().map(case).collect();
    let suite = json!({
        "schemaVersion": 1, "id": "calls", "name": "Calls", "defaultTimeoutMs": 120_000, "cases": cases,
    });
    project.write("suite.json", suite.to_string());
}

fn command(project: &Project, flags: &str, server: &[PathBuf]) -> Command {
    let _ = fs::remove_file(project.path("results.log"));
    let mut command = project.command(&format!("test suite.json {flags} --"));
    command.args(server);
    command
}

fn run(project: &Project, flags: &str, server: &[PathBuf]) -> Run {
    finish(&mut command(project, flags, server))
}

fn finish(command: &mut Command) -> Run {
    command.output().unwrap().into()
}

/// What the server's clients got in the last run.
fn results(project: &Project) -> Vec<Value> {
    project.read("results.log").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The message of a run that the session must have failed.
#[track_caller]
fn session_error(run: Run) -> String {
    let stderr = run.exits(1).stderr;
    assert!(stderr.contains("EXTERNAL_SESSION_FAILED"), "{stderr}");
    stderr
}

#[track_caller]
fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}
