//! No process is left, however the check ends.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use serde_json::json;

use super::odd::{self, assert_fails, checked};
use super::real::fixture;
use crate::project::{Project, Run};

#[track_caller]
fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
fn assert_family_ends(project: &Project) {
    let ids = project.read("pids");
    assert!(ids.lines().count() >= 4);
    for id in ids.lines() {
        let stat = || std::fs::read_to_string(format!("/proc/{id}/stat"));
        wait_until(&format!("{id} ends"), || stat().ok().is_none_or(|stat| stat.contains(") Z ")));
    }
}

fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn after_a_check_through_a_shell() {
    let project = Project::new();
    let mut command = project.command("server check -- sh -c");
    command.args(["node \"$0\" plain family; exit", &fixture("odd.mjs")]);
    Run::from(command.output().unwrap()).exits(0);
    assert_family_ends(&project);
}

#[test]
fn after_a_crash_that_leaves_the_pipes_open() {
    let project = Project::new();
    assert_fails(&checked(odd::run(&project, "--full --json", "dies family")), "code 3");
    assert_family_ends(&project);
}

#[test]
fn after_a_signal() {
    for name in ["INT", "TERM"] {
        let project = Project::new();
        let child = odd::command(&project, "--full --timeout 600", "hangs family").spawn().unwrap();
        wait_until("the tool is called", || project.path("called").exists());
        signal(&child, name);
        let run = Run::from(child.wait_with_output().unwrap()).exits(130);
        assert!(run.stdout.ends_with("The check was interrupted.\n"));
        assert_family_ends(&project);
    }
}

#[test]
fn after_the_mcp_server_ends() {
    for name in [None, Some("TERM")] {
        let project = Project::new();
        let mut child = project.command("mcp --tools servers --allow-commands").spawn().unwrap();
        let client = json!({ "name": "test", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": client });
        let arguments =
            json!({ "command": "node", "args": [fixture("odd.mjs"), "plain", "family"] });
        let call = json!({ "name": "connect_to_server", "arguments": arguments });
        let mut stdin = child.stdin.take().unwrap();
        for message in [
            json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello }),
            json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
            json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call }),
        ] {
            writeln!(stdin, "{message}").unwrap();
        }
        let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(replies.nth(1).unwrap().unwrap().contains("Connected to node"));
        match name {
            Some(name) => signal(&child, name),
            None => drop(stdin),
        }
        assert!(child.wait().unwrap().success());
        assert_family_ends(&project);
    }
}
