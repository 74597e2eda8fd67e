//! Empty cursors, and calls that take several rounds.

use std::process::Command;

use serde_json::{Value, json};

use super::odd::{self, checked};
use super::real::{Listening, fixture};
use crate::mcp::Session;
use crate::project::{Project, Run};

fn listen() -> Listening {
    Listening::start(Command::new("node").args([&fixture("rounds.mjs"), "http"]))
}

fn over_both(project: &Project, arguments: &str) -> [Run; 2] {
    let stdio = project.command(arguments).args(["--", "node", &fixture("rounds.mjs")]).output();
    let server = listen();
    [stdio.unwrap().into(), project.run(&format!("{arguments} --url {}", server.url))]
}

#[test]
fn a_full_check_follows_every_cursor_and_state() {
    for run in over_both(&Project::new(), "server check --full --json") {
        let report = checked(run);
        for kind in ["tools", "resources", "prompts"] {
            assert_eq!(report["tests"][kind][0]["success"], true, "{report:#}");
        }
    }
}

#[test]
fn a_suite_judges_the_last_round() {
    let case = |tool: &str, timeout: u32| {
        json!({
            "id": tool, "name": tool, "timeoutMs": timeout,
            "operation": { "type": "callTool", "tool": tool, "input": { "n": 1 } },
            "assertions": [{ "type": "bodyMatchesSchema", "schema": { "const": "done" } }],
        })
    };
    let cases = [
        case("echo", 60_000),
        case("asks", 60_000),
        case("bare", 60_000),
        case("novel", 60_000),
        case("endless", 300),
    ];
    let suite = json!({ "schemaVersion": 1, "id": "s", "name": "S", "cases": cases });
    let project = Project::new();
    project.write("s.json", suite.to_string());
    for run in over_both(&project, "test s.json --json") {
        let report = run.json();
        let statuses = [0, 1, 2, 3, 4].map(|at| &report["cases"][at]["status"]);
        assert_eq!(statuses, ["passed", "failed", "failed", "failed", "timedOut"]);
        assert!(run.stdout.contains("asks for input") && run.stdout.contains("no string"));
    }
}

#[test]
fn the_step_by_step_tools_follow_them_too() {
    let (project, server) = (Project::new(), listen());
    let mut session = Session::start(&project, "mcp --tools servers");
    let mut step =
        |name: &str, arguments: Value| session.call(name, arguments)["structuredContent"].clone();
    step("connect_to_server", json!({ "url": server.url }));
    assert_eq!(step("list_prompts", json!({}))["prompts"][0]["name"], "greet");
    assert_eq!(step("call_tool", json!({ "name": "echo" }))["tool_call"]["result"], "done");
    assert_eq!(step("read_resource", json!({ "uri": "note://a" }))["resource"]["content"], "done");
    assert_eq!(step("get_prompt", json!({ "name": "greet" }))["success"], true);
}

#[test]
fn an_older_server_may_mean_either_by_an_empty_cursor() {
    for habit in ["empty-cursor-leads-on", "empty-cursor-starts-over"] {
        assert_eq!(odd::report(habit)["capabilities"]["tools"]["names"], json!(["t0", "t1"]));
    }
}
