//! The check of servers that work.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::odd::{self, checked};
use super::real::Real;
use crate::project::Project;

fn over_stdio(project: &Project, command: &[String]) -> Value {
    let output = project.command("server check --full --json --").args(command).output();
    checked(output.unwrap().into())
}

/// The full report over stdio, once that over HTTP is seen to agree.
fn over_both(real: Real, tools: usize, one_of_them: &str) -> Value {
    let project = Project::new();
    let stdio = over_stdio(&project, &real.command(&project));
    let server = real.listen(&project);
    let http = checked(project.run(&format!("server check --full --json --url {}", server.url)));
    for (report, transport) in [(&stdio, "stdio"), (&http, "streamable-http")] {
        assert!(report["success"] == true && report["warnings"] == json!([]), "{report:#}");
        assert_eq!(report["connection"]["transport"], transport);
    }
    assert_eq!((&stdio["capabilities"], &stdio["tests"]), (&http["capabilities"], &http["tests"]));
    let listed = &stdio["capabilities"]["tools"];
    assert_eq!(listed["count"], tools);
    let at = listed["names"].as_array().unwrap().iter().position(|name| name == one_of_them);
    assert_eq!(listed["schemas"][at.unwrap()]["input_schema"]["type"], "object");
    stdio
}

#[test]
fn server_everything_passes_one_test_of_each_kind() {
    let report = over_both(Real::Everything, 13, "echo");
    let echo = json!({
        "name": "echo", "success": true, "arguments": { "message": "test" }, "result": "Echo: test",
    });
    let (tests, offers) = (&report["tests"], &report["capabilities"]);
    assert_eq!(tests["tools"], json!([echo]));
    assert_eq!(
        tests["resources"],
        json!([{ "uri": offers["resources"]["uris"][0], "success": true }])
    );
    let prompt = json!({ "name": offers["prompts"]["names"][0], "success": true, "arguments": {} });
    assert_eq!(tests["prompts"], json!([prompt]));
}

#[test]
fn server_memory_and_server_filesystem_have_no_tool_to_call() {
    assert_eq!(over_both(Real::Memory, 9, "read_graph")["tests"]["tools"], json!([]));
    assert_eq!(over_both(Real::Filesystem, 14, "read_file")["tests"]["tools"], json!([]));
}

#[test]
fn the_python_servers_need_no_resources_or_prompts() {
    for report in [over_both(Real::Time, 2, "convert_time"), over_both(Real::Git, 12, "git_log")] {
        assert_eq!(report["capabilities"]["resources"], json!({ "count": 0, "uris": [] }));
        assert_eq!(report["capabilities"]["prompts"], json!({ "count": 0, "names": [] }));
    }
}

#[test]
fn casewise_passes_its_own_check() {
    let command = [env!("CARGO_BIN_EXE_casewise"), "mcp", "--tools", "generator,servers"];
    let report = over_stdio(&Project::new(), &command.map(String::from));
    assert_eq!(report["connection"]["server_info"]["name"], "casewise");
    assert_eq!(report["capabilities"]["tools"]["count"], 13);
    assert!(report["success"] == true && report["tests"]["prompts"][0]["success"] == true);
}

#[test]
fn a_quick_check_reads_every_page_and_calls_nothing() {
    let project = Project::new();
    let report = checked(odd::run(&project, "--json", "paged"));
    assert_eq!(report["capabilities"]["tools"]["names"], json!(["t0", "t1", "t2"]));
    assert_eq!(report.get("tests"), None);
    odd::run(&project, "", "risky").exits(0);
    assert!(!project.path("called").exists());
}

#[test]
fn a_full_check_calls_only_what_is_safe() {
    let project = Project::new();
    assert_snapshot!(odd::run(&project, "--full", "risky").exits(0).stdout);
    assert_eq!(project.read("called"), "ping\n");
}

#[test]
fn a_full_check_calls_no_tool_that_may_write() {
    let project = Project::new();
    let report = checked(odd::run(&project, "--full --json", "unmarked"));
    let skipped = report["tests"]["skipped"].as_array().unwrap();
    let names: Vec<_> = skipped.iter().map(|test| &test["name"]).collect();
    assert_eq!(names, ["ping", "echo", "add"]);
    assert!(!project.path("called").exists());
}

#[test]
fn flaws_in_the_list_are_warnings() {
    assert_snapshot!(odd::run(&Project::new(), "", "careless").exits(0).stdout);
}

#[test]
fn old_and_stateless_servers_both_work() {
    // The plain one dies of any request that comes before the handshake.
    for (habit, version) in [
        ("plain", "2024-11-05"),
        ("deaf-before-handshake", "2024-11-05"),
        ("stateless", "2026-07-28"),
    ] {
        for report in
            [odd::report(habit), odd::http_report(habit, "mcp"), odd::http_report(habit, "events")]
        {
            assert_eq!(report["tests"]["tools"][0]["result"], "pong", "{report:#}");
            assert_eq!(report["connection"]["server_info"]["protocol_version"], version);
        }
    }
}

#[test]
fn arguments_of_a_command_may_start_with_a_hyphen() {
    let project = Project::new();
    let mut command = project.command("server check --arg mcp --arg --tools --arg servers");
    command.args(["--command", env!("CARGO_BIN_EXE_casewise")]);
    let run = crate::project::Run::from(command.output().unwrap());
    assert!(run.exits(0).stdout.contains("test_server(url, quick_test?)"));
}

#[test]
fn bad_usage_says_what_to_do() {
    let project = Project::new();
    let server = odd::listen(&project, "witness");
    let address = server.url.replace("http://127.0.0.1", "localhost");
    let refusals = [
        "",
        "--url URL -- node",
        "--arg x -- node",
        "--url ADDRESS",
        "--url http://",
        "--url URL --env PATH",
        "--header-env X-Path=PATH -- node",
        "--env CASEWISE_UNSET -- node",
        "--env KEY=value -- node",
        "--timeout 0 -- node",
    ]
    .map(|flags| {
        let filled = flags.replace("URL", &server.url).replace("ADDRESS", &address);
        format!("$ {flags}\n{}", project.run(&format!("server check {filled}")).refusal())
    });
    assert_snapshot!(refusals.join("\n"));
    assert!(!project.path("witnessed").exists());
}
