//! Servers that misbehave. Each gets a report that names its fault.

use serde_json::{Value, json};

use super::odd::{self, assert_fails, checked};
use crate::project::{Project, Run};

#[test]
fn a_server_that_never_starts() {
    let project = Project::new();
    let missing = checked(project.run("server check --json -- no-such-program"));
    assert_fails(&missing, "cannot start `no-such-program`");
    let text = project.run("server check -- node missing.js").exits(1).stdout;
    assert!(text.contains("exited with code 1 before it answered"), "{text}");
    assert!(text.contains("Cannot find module"), "{text}");
    let mute = checked(odd::run(&project, "--json --timeout 0.2", "mute"));
    assert_fails(&mute, "did not answer its first request within 200ms");
    assert_fails(&odd::report("unwelcoming"), "error -32603: not today");
    assert_fails(&odd::report("anonymous"), "does not fit the protocol");
}

#[test]
fn a_server_that_dies_in_a_call() {
    let report = odd::report("dies");
    assert_fails(&report, "the server exited with code 3");
    let diagnostics = &report["diagnostics"];
    assert_eq!(
        (&diagnostics["exit_code"], &diagnostics["ended_by_casewise"]),
        (&json!(3), &json!(false))
    );
    assert_eq!(diagnostics["stderr"], json!(["out of luck"]));
    assert_fails(&odd::http_report("dies", "mcp"), "connection to the server was lost");
    assert_fails(&odd::http_report("dies", "events"), "connection to the server was lost");
}

#[cfg(unix)]
#[test]
fn a_server_that_is_killed_or_stops_writing() {
    assert_fails(&odd::report("killed"), "the server was ended by SIGKILL");
    assert_fails(&odd::report("closes-stdout"), "the server closed its standard output");
}

/// The report on a fault that only the time limit ends. That limit is for the start as well, so it
/// is raised where a busy machine does not get as far as the call.
fn timed_out(check: impl Fn(&Project, &str) -> Run) -> Value {
    let flags = [2, 10, 60].map(|seconds| format!("--full --json --timeout {seconds}"));
    let mut reports = flags.iter().map(|flags| checked(check(&Project::new(), flags)));
    reports.find(|report| report["tests"]["tools"][0].is_object()).expect("the server starts")
}

#[test]
fn a_server_that_hangs_or_talks_for_ever() {
    const LATE: &str = "the server did not answer within";
    std::thread::scope(|scope| {
        for (habit, words) in [
            ("hangs", LATE),
            ("endless-noise", LATE),
            ("endless-pings", LATE),
            ("wrong-id", "its `id` is \"other\""),
            ("indented", "must be one whole line"),
        ] {
            let over_stdio = move |project: &Project, flags: &str| odd::run(project, flags, habit);
            scope.spawn(move || assert_fails(&timed_out(over_stdio), words));
        }
        let over_http = timed_out(|project, flags| {
            let server = odd::listen(project, "hangs");
            project.run(&format!("server check {flags} --url {}", odd::at(&server, "events")))
        });
        assert_fails(&over_http, LATE);
    });
}

#[test]
fn noise_on_standard_output_is_a_warning() {
    let report = odd::report("noisy");
    assert_eq!(report["success"], true);
    assert_eq!(report["diagnostics"]["noise"], json!(["Starting up", r#"{"level":"info"}"#]));
    assert!(report["warnings"][0].as_str().unwrap().contains("standard output"));
}

#[test]
fn of_a_flood_on_standard_error_the_end_is_kept() {
    let report = odd::report("floods-stderr");
    assert_fails(&report, "the disk is full");
    let lines = report["diagnostics"]["stderr"].as_array().unwrap();
    assert_eq!((lines.len(), &lines[19]), (20, &json!("the last line")));
}

/// Asserts the same failure over stdio, and over HTTP with both kinds of reply.
#[track_caller]
fn assert_fails_everywhere(habit: &str, words: &str) {
    for report in
        [odd::report(habit), odd::http_report(habit, "mcp"), odd::http_report(habit, "events")]
    {
        assert_fails(&report, words);
        assert!(report.to_string().len() < 20_000);
    }
}

#[test]
fn a_reply_that_does_not_fit_the_protocol() {
    assert_fails_everywhere("wrong-content", "`content` is not an array");
    assert_fails_everywhere("broken-json", "it is not JSON");
    assert_fails(&odd::report("wrong-result"), "`result` is not an object");
    assert_fails(&odd::report("wrong-error"), "`error` needs an integer `code`");
    assert_fails(&odd::report("no-outcome"), "neither `result` nor `error`");
    assert_fails(&odd::report("nameless"), "`tools[0]` has no string `name`");
    assert_fails(&odd::http_report("wrong-id", "mcp"), "its `id` is \"other\"");
    assert_fails(&odd::http_report("wrong-id", "events"), "its `id` is \"other\"");
}

#[test]
fn a_reply_that_is_too_large() {
    assert_fails_everywhere("huge", "more than 16 MiB");
    assert_fails_everywhere("endless-line", "more than 16 MiB");
    assert_fails(&odd::report("crowded"), "more than 500000 values");
}

#[test]
fn pages_that_never_end() {
    assert_fails_everywhere("repeats-a-cursor", "repeats a cursor");
    assert_fails(&odd::report("pages-for-ever"), "the pages of `tools/list` had not ended");
    assert_fails(&odd::report("pages-heavily"), "take more than 64 MiB");
}

#[test]
fn an_empty_result_fails_and_half_an_emoji_does_not() {
    assert_fails(&odd::report("no-content"), "the result has no `content`");
    assert_eq!(odd::report("half-an-emoji")["tests"]["tools"][0]["result"], "\u{fffd}");
}
