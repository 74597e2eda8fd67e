//! The flags, files and errors of `casewise test`.

use serde_json::json;

use super::{
    assert_has, call, command, edit, is_error, refusal, replying, run, suite_of, text, verdicts,
    with_cases,
};
use crate::project::{Project, Run};

fn passing() -> Project {
    with_cases([replying(text("ok"), is_error(false))])
}

#[track_caller]
fn error(run: Run, code: &str) -> String {
    assert_eq!(run.stdout, "");
    let stderr = run.exits(1).stderr;
    assert!(stderr.starts_with(&format!("error[{code}]: ")), "{stderr}");
    stderr
}

#[test]
fn bad_usage_has_exit_code_1_and_a_code() {
    let project = passing();
    let lines = [
        "test",
        "test s.json",
        "test s.json --frobnicate -- x",
        "test s.json --stderr-lines many -- x",
        "test s.json --reset-cmd \"x -- x",
        "test s.json --env CASEWISE_UNSET -- x",
        "test s.json --repair-bundle b.json -- x",
    ];
    for line in lines {
        error(project.run(line), "CLI_USAGE");
    }
    assert_has(&project.run("test --help").exits(0).stdout, &["Examples:", "--junit"]);
    project.run("server suite --frobnicate").refusal();
}

#[test]
fn a_file_that_is_no_suite_says_why() {
    let project = passing();
    project.write("latin.json", b"{\"name\": \"\xe9\"}");
    project.write("comma.json", "{\n  \"cases\": [1,]\n}");
    project.write("list.json", "[]");
    error(project.run("test s.yaml -- x"), "SUITE_FORMAT_UNSUPPORTED");
    error(project.run("test gone.json -- x"), "SUITE_READ_FAILED");
    error(project.run("test latin.json -- x"), "SUITE_ENCODING_INVALID");
    assert_has(
        &error(project.run("test comma.json -- x"), "SUITE_JSON_INVALID"),
        &["comma.json:2:"],
    );
    error(project.run("test list.json -- x"), "SUITE_VALIDATION_FAILED");
    error(project.run("test s.json -- ./no-such-program"), "MCP_CONNECTION_FAILED");
    let large = with_cases([call("t", json!({ "x": "x".repeat(70_000) }), is_error(true))]);
    assert_has(
        &error(large.run("test s.json -- x"), "RUNNER_FINALIZATION_FAILED"),
        &["c0", "65536"],
    );
}

#[test]
fn every_mistake_is_shown_with_its_path_and_line() {
    let project = Project::new();
    let suite = r#"{
  "schemaVersion": 2, "id": " ", "defaultTimeoutMS": 5,
  "approval": {"fingerprint": "abc"},
  "casewise": {"version": 1, "errors": "allow", "tools": {"t": {"outputSchema": {"$ref": "other.json"}}}},
  "cases": [
    {"id": "a", "name": "A", "timeoutMs": 0, "operation": {"type": "listTools"},
     "assertions": [{"type": "isError", "expected": true}]},
    {"id": "a", "name": "B", "operation": {"type": "callTool", "tool": "t", "input": {"password": "hunter2"}},
     "assertions": [{"type": "bodyMatchesSchema", "schema": {"minimum": 1, "pattern": "x", "items": {}}}]},
    {"id": "c", "name": "C", "operation": {"type": "callTool", "tool": "t"}, "assertions": []}
  ]
}"#;
    project.write("s.json", suite);
    insta::assert_snapshot!(error(project.run("test s.json -- x"), "SUITE_VALIDATION_FAILED"));
}

#[test]
fn an_approval_outlives_formatting_but_no_edit_and_never_fails_the_run() {
    let project =
        with_cases([call("reply", json!({ "result": text("ok"), "n": 100 }), is_error(false))]);
    let spec = || run(&project, "test s.json --json", "puppet").exits(0).json()["spec"].clone();
    let fingerprint = spec()["fingerprint"].clone();
    edit(&project, |suite| suite["approval"] = json!({ "fingerprint": fingerprint }));
    let formatted = format!("\u{feff}{:#}", suite_of(&project))
        .replace('\n', "\r\n")
        .replace(": 100", ": 1.0e2");
    project.write("s.json", &formatted);
    assert_eq!(spec()["approval"], "matched");
    assert!(project.read("calls").lines().all(|call| call.ends_with("\"n\":100}")));
    project.write("s.json", formatted.replace("case 0", "case zero"));
    assert_eq!(spec()["approval"], "mismatched");
    assert_has(
        &run(&project, "test s.json", "puppet").exits(0).stdout,
        &["changed after its approval"],
    );
}

#[test]
fn a_junit_file_replaces_only_a_report() {
    let project = passing();
    let pom = "<?xml version=\"1.0\"?>\n<project><testsuite/></project>\n";
    project.write("j.xml", pom);
    error(run(&project, "test s.json --junit j.xml", "puppet"), "JUNIT_WRITE_FAILED");
    assert_eq!(project.read("j.xml"), pom);
    for flags in ["--force", ""] {
        run(&project, &format!("test s.json --junit j.xml {flags}"), "puppet").exits(0);
        assert_has(&project.read("j.xml"), &["<testsuites"]);
    }
}

#[test]
fn a_run_that_cannot_start_leaves_no_green_report() {
    let project = passing();
    for line in ["s.json --junit j.xml -- ./no-such-program", "gone.json --junit j.xml -- x"] {
        run(&project, "test s.json --junit j.xml", "puppet").exits(0);
        assert_has(&project.read("j.xml"), &["errors=\"0\""]);
        project.run(&format!("test {line}")).exits(1);
        assert_has(&project.read("j.xml"), &["errors=\"1\"", "did not finish"]);
    }
}

#[test]
fn a_junit_file_that_cannot_be_written_fails_a_passing_run() {
    let project = passing();
    let suite = project.read("s.json");
    let failed = run(&project, "test s.json --json --junit reports/j.xml", "puppet").exits(1);
    assert_has(&failed.stderr, &["error[JUNIT_WRITE_FAILED]", "no folder reports"]);
    assert_eq!(failed.json()["status"], "passed");
    error(run(&project, "test s.json --junit ./s.json", "puppet"), "JUNIT_WRITE_FAILED");
    assert_eq!(project.read("s.json"), suite);
    assert!(!project.path("reports").exists());
}

#[test]
fn determinism_needs_a_reset_to_be_certain() {
    let project = with_cases([call("count", json!({}), is_error(false))]);
    let with_reset = |reset: &str| -> Run {
        let mut command = project.command("test s.json --json --determinism --command node --arg");
        command.arg(crate::servers::real::installed("spec-cli/tests/cli/suites/puppet.mjs"));
        command.args(["--reset-cmd", reset]).output().unwrap().into()
    };
    let drifting = run(&project, "test s.json --json --determinism", "puppet").exits(0).json();
    let difference = &drifting["determinism"]["differences"][0];
    assert_eq!([&difference["firstValue"], &difference["secondValue"]], ["\"1\"", "\"2\""]);
    let reset = with_reset("node -e require('fs').rmSync('count')").exits(0).json();
    assert_eq!(reset["determinism"]["conclusion"], "deterministic");
    let stateless = run(&passing(), "test s.json --json --determinism", "puppet").exits(0).json();
    assert_eq!(stateless["determinism"]["conclusion"], "consistentWithoutReset");
    let failed = with_reset("node -e \"console.error('locked'); process.exit(4)\"");
    assert_has(&error(failed, "RESET_COMMAND_FAILED"), &["4", "locked"]);
}

#[test]
fn people_see_each_failure_with_its_input_and_reply() {
    let schema = json!({ "type": "object", "required": ["temp"] });
    let project = with_cases([
        replying(text("ok"), is_error(false)),
        replying(refusal("\u{1b}[31mred\nalert"), is_error(false)),
        replying(text(r#"{"t": 1}"#), json!({ "type": "bodyMatchesSchema", "schema": schema })),
        call("replay", json!({}), is_error(false)),
    ]);
    insta::assert_snapshot!(run(&project, "test s.json", "puppet").exits(1).stdout);
}

#[test]
fn the_log_of_the_first_failure_outlasts_later_cases() {
    let logging = |lines: &str, passes| call("log", json!({ "lines": lines }), is_error(passes));
    let stderr = |later: &str| {
        let project = with_cases([logging("the cause\n", false), logging(later, true)]);
        run(&project, "test s.json", "puppet").exits(1).stderr
    };
    assert_has(&stderr(&"chatter\n".repeat(30)), &["up to c0\n", "| the cause", "| chatter"]);
    assert_eq!(stderr("chatter\n").matches("the cause").count(), 1);
}

#[test]
fn no_secret_is_in_any_output() {
    let input = json!({ "login": { "dbPassword": "hunter2-hunter2" }, "pad": "x".repeat(150) });
    let constant = |kind| json!({ "type": kind, "schema": { "const": 0 } });
    let assertions = [
        is_error(false),
        is_error(true),
        constant("bodyMatchesSchema"),
        constant("structuredContentMatchesSchema"),
    ];
    let project = with_cases(assertions.map(|assertion| call("leak", input.clone(), assertion)));
    for flags in ["", "--json"] {
        let arguments = format!("test s.json --junit j.xml --determinism --env API_KEY {flags}");
        let mut command = command(&project, &arguments, "puppet");
        let run =
            Run::from(command.env("API_KEY", "sk-live-0123456789").output().unwrap()).exits(1);
        for output in [run.stdout, run.stderr, project.read("j.xml")] {
            assert_has(&output, &["[REDACTED]"]);
            for secret in ["sk-live", "hunter2", "made-by-the-server"] {
                assert!(!output.contains(secret), "{output}");
            }
        }
    }
}

#[test]
fn a_password_of_the_suite_is_hidden_where_the_server_escapes_it() {
    let project = with_cases([call("leak", json!({ "password": "hunter\"2" }), is_error(false))]);
    let run = run(&project, "test s.json", "puppet").exits(1);
    assert_has(&run.stderr, &[r#"{"heard":["[REDACTED]"]}"#]);
    assert!(!(run.stdout + &run.stderr).contains("hunter"));
}

#[test]
fn the_result_of_a_case_that_passes_is_in_no_output() {
    let project = with_cases([call("reply", json!({}), json!({ "type": "accepted" }))]);
    for flags in ["", "--json"] {
        let arguments = format!("test s.json --junit j.xml --determinism {flags}");
        let run = run(&project, &arguments, "puppet confide").exits(0);
        assert!(!(run.stdout + &run.stderr + &project.read("j.xml")).contains("private"));
    }
}

#[test]
fn a_recording_that_cannot_be_saved_fails_every_report() {
    let fine = replying(text("ok"), is_error(false));
    let project =
        with_cases([call("block", json!({ "file": "http.json" }), is_error(false)), fine]);
    let arguments = "test s.json --json --junit j.xml --record-session http.json";
    let failed = run(&project, arguments, "puppet").exits(1);
    assert_has(&failed.stderr, &["error[EXTERNAL_SESSION_FAILED]", "http.json"]);
    assert_eq!(failed.json()["status"], "failed");
    assert_eq!(verdicts(&failed.json()), ["passed", "EXTERNAL_SESSION_FAILED"]);
    assert_has(&project.read("j.xml"), &["errors=\"1\"", "not a regular file; help: "]);
}

#[test]
fn a_report_may_be_larger_than_mcpeak_allows() {
    let project = with_cases(vec![replying(text(&"x".repeat(4000)), is_error(false)); 300]);
    let run = run(&project, "test s.json --json", "puppet").exits(0);
    assert!(run.stdout.len() > 1 << 20);
    assert_eq!(run.json()["summary"]["passed"], 300);
}
