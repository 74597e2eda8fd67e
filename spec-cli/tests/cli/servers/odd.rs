//! Checks of `odd.mjs`, a server with one habit at a time.

use std::process::Command;

use serde_json::Value;

use super::real::{Listening, fixture};
use crate::project::{Project, Run};

/// `casewise server check` with these flags, on the server over stdio.
pub fn command(project: &Project, flags: &str, habit: &str) -> Command {
    let mut command = project.command(&format!("server check {flags} -- node"));
    command.arg(fixture("odd.mjs")).args(habit.split(' '));
    command
}

pub fn run(project: &Project, flags: &str, habit: &str) -> Run {
    command(project, flags, habit).output().unwrap().into()
}

/// The report of a full check over stdio.
pub fn report(habit: &str) -> Value {
    checked(run(&Project::new(), "--full --json", habit))
}

/// The report of a full check over HTTP. At `events` the replies are streams, and at `mcp` JSON.
pub fn http_report(habit: &str, path: &str) -> Value {
    let project = Project::new();
    let server = listen(&project, habit);
    checked(project.run(&format!("server check --full --json --url {}", at(&server, path))))
}

pub fn listen(project: &Project, habit: &str) -> Listening {
    let mut node = Command::new("node");
    Listening::start(node.args([&fixture("odd.mjs"), habit, "http"]).current_dir(project.path("")))
}

pub fn at(server: &Listening, path: &str) -> String {
    server.url.replace("/mcp", &format!("/{path}"))
}

/// The report of a run whose exit code agrees with it.
#[track_caller]
pub fn checked(run: Run) -> Value {
    let report = run.json();
    run.exits(if report["success"] == true { 0 } else { 1 });
    report
}

/// Asserts that a report failed, and that its error or its first test's has these words.
#[track_caller]
pub fn assert_fails(report: &Value, words: &str) {
    let error = report["tests"]["tools"][0].get("error").unwrap_or(&report["error"]);
    let has_words = error.as_str().is_some_and(|error| error.contains(words));
    assert!(report["success"] == false && has_words, "no {words:?} in {report:#}");
}
