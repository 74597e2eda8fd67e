//! `casewise test` and `casewise server suite`.

mod assertions;
mod command;
mod controls;
mod faults;
mod generating;
#[cfg(unix)]
mod misbehaving;
mod published;
mod samples;

use std::process::Command;

use serde_json::{Value, json};

use crate::project::{Project, Run, assert_has};
use crate::servers::real::installed;

/// `casewise` with these arguments, and then a server of this folder with its own.
fn command(project: &Project, arguments: &str, server: &str) -> Command {
    let mut words = server.split(' ');
    let script = installed(&format!("spec-cli/tests/cli/suites/{}.mjs", words.next().unwrap()));
    let mut command = project.command(arguments);
    command.args(["--", "node", &script]).args(words);
    command
}

fn run(project: &Project, arguments: &str, server: &str) -> Run {
    command(project, arguments, server).output().unwrap().into()
}

/// A case without its id and name.
fn call(tool: &str, input: Value, assertion: Value) -> Value {
    let operation = json!({ "type": "callTool", "tool": tool, "input": input });
    json!({ "operation": operation, "assertions": [assertion] })
}

/// A case in which the puppet gives this result.
fn replying(result: Value, assertion: Value) -> Value {
    call("reply", json!({ "result": result }), assertion)
}

fn text(text: &str) -> Value {
    json!({ "content": [{ "type": "text", "text": text }] })
}

fn refusal(why: &str) -> Value {
    json!({ "content": text(why)["content"], "isError": true })
}

fn is_error(expected: bool) -> Value {
    json!({ "type": "isError", "expected": expected })
}

/// A project whose `s.json` has these cases, named `c0`, `c1` and so on.
fn with_cases(cases: impl IntoIterator<Item = Value>) -> Project {
    let name = |(index, mut case): (usize, Value)| {
        case["id"] = format!("c{index}").into();
        case["name"] = format!("case {index}").into();
        case
    };
    let cases: Value = cases.into_iter().enumerate().map(name).collect();
    let project = Project::new();
    let suite = json!({ "schemaVersion": 1, "id": "s", "name": "S", "cases": cases });
    project.write("s.json", suite.to_string());
    project
}

fn suite_of(project: &Project) -> Value {
    serde_json::from_str(&project.read("s.json")).unwrap()
}

fn edit(project: &Project, change: impl FnOnce(&mut Value)) {
    let mut suite = suite_of(project);
    change(&mut suite);
    project.write("s.json", suite.to_string());
}

fn cases(report: &Value) -> &[Value] {
    report["cases"].as_array().unwrap()
}

/// The code of the first thing that is wrong with a case, or else its status.
fn verdict(case: &Value) -> &str {
    let mut steps = [&case["operation"]].into_iter().chain(case["assertions"].as_array().unwrap());
    let code = steps.find_map(|step| step["diagnostic"]["code"].as_str());
    code.or(case["status"].as_str()).unwrap()
}

fn verdicts(report: &Value) -> Vec<&str> {
    cases(report).iter().map(verdict).collect()
}
