//! Servers that misbehave. Each gets a report that names its fault.

use serde_json::json;

use super::odd::{self, assert_fails, checked};
use crate::project::Project;

/// For faults that only the time limit ends. It must leave a busy machine time to start Node.
const LIMITED: &str = "--full --json --timeout 5";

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

#[test]
fn a_server_that_hangs_or_talks_for_ever() {
    let limited = |habit| move || checked(odd::run(&Project::new(), LIMITED, habit));
    let over_http = || {
        let project = Project::new();
        let server = odd::listen(&project, "hangs");
        checked(
            project.run(&format!("server check {LIMITED} --url {}", odd::at(&server, "events"))),
        )
    };
    let late = "did not answer within 5s";
    let running = [
        (std::thread::spawn(limited("hangs")), late),
        (std::thread::spawn(over_http), late),
        (std::thread::spawn(limited("endless-noise")), late),
        (std::thread::spawn(limited("endless-pings")), late),
        (std::thread::spawn(limited("wrong-id")), "its `id` is \"other\""),
        (std::thread::spawn(limited("indented")), "must be one whole line"),
    ];
    for (thread, words) in running {
        assert_fails(&thread.join().unwrap(), words);
    }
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
