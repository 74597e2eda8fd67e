//! Servers that die, hang, chatter or never finish get a clear report, and leave no process.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{assert_has, call, command, edit, is_error, replying, run, text, verdicts, with_cases};
use crate::project::{Project, Run};

/// A case with this act of the puppet's, between two that pass.
fn around(act: &str) -> Project {
    let fine = replying(text("ok"), is_error(false));
    with_cases([fine.clone(), call(act, json!({}), is_error(false)), fine])
}

fn hanging(tool: &str, input: Value) -> Value {
    let mut case = call(tool, input, json!({ "type": "accepted" }));
    case["timeoutMs"] = 50.into();
    case
}

fn restarting(project: Project) -> Project {
    edit(&project, |suite| suite["casewise"] = json!({ "version": 1, "restart": true }));
    project
}

fn signal(name: &str, process: &str) -> bool {
    let mut kill = Command::new("sh");
    kill.args(["-c", &format!("kill -{name} {process}")]).stderr(Stdio::null());
    kill.status().unwrap().success()
}

/// Presses Ctrl-C once the file `calls` says "spin", and gives the report.
fn interrupt_at_spin(project: &Project, child: Child) -> Value {
    let start = Instant::now();
    while !(project.path("calls").exists() && project.read("calls").contains("spin")) {
        assert!(start.elapsed() < Duration::from_secs(120));
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(signal("INT", &child.id().to_string()));
    Run::from(child.wait_with_output().unwrap()).exits(1).json()
}

#[track_caller]
fn assert_none_is_left(project: &Project) {
    assert!(!project.read("pids").lines().any(|process| signal("0", process)));
}

#[test]
fn one_that_never_starts() {
    let run = run(&around("noise"), "test s.json", "puppet stillborn").exits(1);
    assert_has(&run.stderr, &["error[MCP_CONNECTION_FAILED]", "Exit code: 7", "last words"]);
}

#[test]
fn one_that_dies_stops_the_run() {
    let project = around("die");
    let died =
        run(&project, "test s.json --json --junit j.xml --stderr-lines 1", "puppet").exits(1);
    assert_eq!(verdicts(&died.json()), ["passed", "OPERATION_FAILED", "notRun"]);
    let stop = json!({ "type": "connectionLost", "caseId": "c1", "cause": "processExited", "exitCode": 7 });
    assert_eq!(died.json()["stopReason"], stop);
    assert_has(&died.stderr, &["Exit code: 7", "last words"]);
    assert!(!died.stderr.contains("first words"));
    assert_has(&project.read("j.xml"), &["errors=\"1\" skipped=\"1\"", "<system-out>stopped"]);
    assert_eq!(run(&project, "test s.json --stderr-lines 0", "puppet").exits(1).stderr, "");
}

#[test]
fn one_that_hangs_stops_the_run() {
    let project = around("spin");
    edit(&project, |suite| suite["cases"][1]["timeoutMs"] = 100.into());
    let report = run(&project, "test s.json --json", "puppet").exits(1).json();
    assert_eq!(verdicts(&report), ["passed", "CASE_TIMEOUT", "notRun"]);
    assert_eq!(report["stopReason"], json!({ "type": "timeout", "caseId": "c1" }));
    assert_none_is_left(&project);
}

#[test]
fn a_suite_that_restarts_goes_on() {
    let project = restarting(around("die"));
    let report = run(&project, "test s.json --json", "puppet").exits(1).json();
    assert_eq!(verdicts(&report), ["passed", "OPERATION_FAILED", "passed"]);
    assert!(report.get("stopReason").is_none());
}

#[test]
fn a_server_that_hangs_on_everything_costs_six_timeouts() {
    let list = ["a", "b", "c"].map(|tool| (0..50).map(move |n| hanging(tool, json!({ "n": n }))));
    let project = restarting(with_cases(list.into_iter().flatten()));
    let run = run(&project, "test s.json", "puppet hang").exits(1);
    assert_has(
        &run.stdout,
        &["6 timed out, 144 not run", "46 cases of a", "stopped: c51 timed out"],
    );
    assert_none_is_left(&project);
}

#[test]
fn a_value_that_hung_twice_is_not_waited_for_again() {
    let mut list: Vec<_> =
        (0..9).map(|n| hanging("hang", json!({ "mode": "slow", "n": n }))).collect();
    list.push(hanging("hang", json!({ "mode": "other", "n": 0 })));
    let report = run(&restarting(with_cases(list)), "test s.json --json", "puppet").exits(1).json();
    let expected = [["CASE_TIMEOUT"; 2].as_slice(), &["CASE_SPARED"; 7], &["CASE_TIMEOUT"]];
    assert_eq!(verdicts(&report), expected.concat());
}

#[test]
fn noise_is_reported_and_fails_nothing() {
    let run = run(&around("noise"), "test s.json --json", "puppet").exits(0);
    assert_eq!(run.json()["status"], "passed");
    assert_has(&run.stderr, &["standard output", "Listening!"]);
}

#[test]
fn of_a_flood_only_the_end_is_shown() {
    let project = around("flood");
    edit(&project, |suite| suite["defaultTimeoutMs"] = 120_000.into());
    let run = run(&project, "test s.json", "puppet").exits(1);
    assert_has(&run.stdout, &["2 passed, 1 failed"]);
    assert_eq!(run.stderr.matches("a line of the log").count(), 20);
}

#[test]
fn one_that_pages_for_ever() {
    let listing = json!({ "operation": { "type": "listTools" }, "assertions": [{ "type": "toolExists", "tool": "t" }] });
    let project = with_cases([listing, replying(text("ok"), is_error(false))]);
    assert_has(
        &run(&project, "test s.json", "puppet endless").exits(1).stdout,
        &["pages", "leave `nextCursor` out", "1 passed, 1 failed"],
    );
    assert_has(&run(&project, "server suite", "puppet endless").refusal(), &["pages"]);
}

#[test]
fn ctrl_c_gives_an_aborted_report() {
    let project = restarting(around("spin"));
    edit(&project, |suite| suite["defaultTimeoutMs"] = 600_000.into());
    let child = command(&project, "test s.json --json --junit j.xml", "puppet").spawn().unwrap();
    let report = interrupt_at_spin(&project, child);
    assert_eq!(verdicts(&report), ["passed", "RUN_ABORTED", "notRun"]);
    assert_eq!(report["status"], "aborted");
    assert_eq!(report["stopReason"], json!({ "type": "abortSignal", "caseId": "c1" }));
    assert_has(&project.read("j.xml"), &["skipped=\"2\""]);
    assert_none_is_left(&project);
}

#[test]
fn ctrl_c_ends_the_reset_command() {
    let project = around("noise");
    let reset = "sh -c 'echo $$ > pids; echo spin > calls; exec sleep 600'";
    let mut command = project.command("test s.json --json --command cat --reset-cmd");
    let report = interrupt_at_spin(&project, command.arg(reset).spawn().unwrap());
    assert_eq!(report["status"], "aborted");
    assert_eq!(verdicts(&report), ["notRun"; 3]);
    assert_none_is_left(&project);
}
