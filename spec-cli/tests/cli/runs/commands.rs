//! `casewise runs show` and `casewise runs import`.

use std::fs;

use insta::assert_snapshot;
use serde_json::json;

use super::peer::{Peer, STORE};
use crate::project::{Project, Run};

fn with_first_format() -> Project {
    let project = Project::new();
    fs::create_dir(project.path(".casewise")).unwrap();
    project.write(STORE, include_str!("run-1.jsonl"));
    project
}

#[test]
fn a_run_of_the_first_format_is_shown() {
    let project = with_first_format();
    let lines = ["runs show", "runs show --failed", "runs show --failed --json"];
    let shown =
        lines.map(|line| format!("$ casewise {line}\n{}", project.run(line).exits(0).stdout));
    assert_snapshot!(shown.join("\n"));
    assert_eq!(fs::read_dir(project.path(".casewise")).unwrap().count(), 1);
}

#[test]
fn the_store_is_found_upwards_unless_another_is_chosen() {
    let project = with_first_format();
    fs::create_dir_all(project.path("src/deep")).unwrap();
    let show = |flags: &str, variable: &str| -> Run {
        let mut command = project.command(&format!("runs show {flags}"));
        command.current_dir(project.path("src/deep")).env("CASEWISE_STORE", variable);
        command.output().unwrap().into()
    };
    show("", "").exits(0);
    assert!(show("", "a.jsonl").refusal().contains("no run is recorded in a.jsonl"));
    assert!(show("--store b.jsonl", "a.jsonl").refusal().contains("in b.jsonl"));
    assert!(show("--store .", "").refusal().contains("not an ordinary file"));
    assert!(show("--store a --memory-server b", "").refusal().contains("both a file and"));
    fs::create_dir(project.path("src/.git")).unwrap();
    assert!(show("", "").refusal().contains("no run is recorded"));
}

#[test]
fn an_unfinished_run_says_so_and_control_characters_stay_text() {
    let project = Project::new();
    let mut recorder = Peer::recorder(&project);
    recorder.start_session().unwrap();
    recorder.fail("a\nb\u{1b}[2J", "one\u{7}\r\ntwo\r\u{9b}\u{202e}").unwrap();
    assert_snapshot!(project.run("runs show --store memory.jsonl").exits(0).stdout, @r"
    failed     1.000s  a\nb\u{1b}[2J
        one\u{7}
        two\r\u{9b}\u{202e}

    0 passed, 1 failed, 0 skipped on Linux, Python 3.12.0
    Unfinished: the run is still going, or was killed.
    ");
    let run = project.run("runs show --json --store memory.jsonl").json();
    assert_eq!((&run["status"], &run["summary"]), (&json!("running"), &json!(null)));
}

#[test]
fn several_junit_files_become_one_run() {
    let project = with_first_format();
    let suite = |cases: &str| format!("<testsuite name='s'>{cases}</testsuite>");
    project.write("1.xml", suite("<testcase name='a' time='2'/><testcase name='b'/>"));
    project.write("2.xml", suite("<testcase name='c'><failure message='no'/></testcase>"));
    project.write("bad.xml", "<html/>");

    let before = project.read(STORE);
    project.run("runs import 1.xml bad.xml").refusal();
    assert_eq!(project.read(STORE), before);

    let message = project.run("runs import 1.xml 2.xml").exits(0).stderr;
    assert!(message.starts_with("Recorded 2 passed, 1 failed, 0 skipped in "), "{message}");
    let graph = Peer::memory(&project.path(STORE)).graph();
    assert_eq!(
        graph.summary(),
        "status: finished, total_tests: 3, passed: 2, failed: 1, skipped: 0, exitstatus: 1"
    );
    assert_eq!(graph.entities().len(), 4);
    assert_eq!(graph.observed(graph.tests()[2], "error"), Some("no"));
    assert!(project.run("runs import 1.xml 1.xml").exits(0).stderr.contains("(2 in all)"));
}
