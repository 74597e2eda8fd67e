//! What a server is given, and that no output shows it.

use std::process::Command;

use super::odd::{self, checked};
use super::real::{Real, fixture};
use crate::project::{Project, Run};

const SECRET: &str = r#"Zq8v"Lk2/Wm5+Xt7\Rb3=Hn9"#;

/// The output of a check that fails, with the log on.
#[track_caller]
fn assert_hidden(command: &mut Command) {
    let run = Run::from(command.env("DEBUG", "1").output().unwrap()).exits(1);
    let all = run.stdout + &run.stderr;
    assert!(all.contains("[REDACTED]"), "{all}");
    // The last two are parts of its base64, at the offsets that the tests give it.
    for piece in ["Zq8v", "Lk2", "Wm5", "Xt7", "Rb3", "Hn9", "cTh2Ikxr", "OHYiTGsy"] {
        assert!(!all.contains(piece), "{piece} is in {all}");
    }
}

#[test]
fn a_variable_is_hidden_in_every_form() {
    let project = Project::new();
    for flags in ["--full --env API_KEY", "--full --env API_KEY --json"] {
        assert_hidden(odd::command(&project, flags, "leaks").env("API_KEY", SECRET));
    }
}

#[test]
fn headers_and_the_secrets_in_a_url_are_hidden() {
    let project = Project::new();
    let server = odd::listen(&project, "leaks");
    for path in ["mcp", "401"] {
        let mut command =
            project.command("server check --full --header-env Authorization=AUTH --url");
        assert_hidden(command.arg(odd::at(&server, path)).env("AUTH", format!("Bearer {SECRET}")));
    }
    let url = odd::at(&server, "401?api_key=Wm5-Xt7-Rb3").replace("//", "//user:Zq8v-Lk2@");
    assert_hidden(project.command("server check --json --url").arg(url));
}

#[test]
fn a_key_in_a_path_is_hidden_and_an_id_is_not() {
    let project = Project::new();
    project.write(".env", "\u{feff}export RATES_KEY='own-made-up-key'\r\n");
    let server = |arguments| {
        let mut command = project.command(arguments);
        Run::from(
            command.args(["--", "node", &fixture("odd.mjs"), "quotes-a-url"]).output().unwrap(),
        )
    };
    project.write("s.json", server("server suite").stdout.replace("judged", "forbidden"));
    for arguments in ["server check --full", "test s.json --json --junit junit.xml"] {
        let run = server(arguments).exits(1);
        let junit = std::fs::read_to_string(project.path("junit.xml")).unwrap_or_default();
        let all = run.stdout + &run.stderr + &junit;
        assert!(all.contains("/v1/[REDACTED]/rates") && all.contains("users/[REDACTED]"), "{all}");
        assert!(!all.contains("made-up-key") && !all.contains("7c1e90ab"), "{all}");
    }
    let listening = odd::listen(&project, "plain");
    let url = odd::at(&listening, "401/s/Zq8vLk2Wm5Xt7Rb3Hn9/mcp");
    assert_hidden(project.command("server check --json --url").arg(url));
}

#[test]
fn a_default_suite_leaves_out_a_tool_that_returns_the_environment() {
    let project = Project::new();
    let mut command = project.command("server suite --");
    let run = Run::from(command.args(Real::Everything.command(&project)).output().unwrap());
    assert!(run.stdout.contains("get-sum") && !run.stdout.contains("get-env"));
    assert!(run.stderr.contains("the server's environment: get-env\n"), "{}", run.stderr);
}

#[test]
fn a_secret_in_the_command_line_is_hidden() {
    let project = Project::new();
    let mut command = project.command("server check -- no-such-program --api-key");
    assert_hidden(command.args([SECRET, "--db=postgres://me:Wm5-Xt7@db/app"]));
    assert_hidden(project.command("server check --command").arg("no-such-program --token Zq8v"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_command_gets_only_the_usual_variables_and_those_named() {
    let project = Project::new();
    let mut command = odd::command(&project, "--full --json --env LEVEL", "environment");
    let report = checked(command.env("LEVEL", "1").env("OTHER", "x").output().unwrap().into());
    let names = report["tests"]["tools"][0]["result"].as_str().unwrap();
    let usual = ["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"];
    assert_eq!(
        names.split(' ').filter(|name| !usual.contains(name)).collect::<Vec<_>>(),
        ["LEVEL"]
    );
    assert_eq!(report["connection"]["server_info"]["version"], "1");
}

#[test]
fn a_header_that_cannot_be_sent_is_refused_unquoted() {
    let project = Project::new();
    let server = odd::listen(&project, "witness");
    for (header, value, words) in [
        ("X-Key=VALUE", "", "is empty"),
        ("X-Key=VALUE", "Zq8v\r\nX-Other: 1", "line break"),
        ("X-Key=CASEWISE_UNSET", "", "CASEWISE_UNSET is not set"),
        ("X-Key=Zq8v", "", "is not set"),
        ("X-Key=Bearer Zq8v", "", "not the name of an environment variable"),
        ("X-Key: Zq8v", "", "HEADER=VAR"),
        ("Accept=VALUE", "Zq8v", "belongs to the protocol"),
    ] {
        let mut command = project.command(&format!("server check --url {}", server.url));
        let output = command.args(["--header-env", header]).env("VALUE", value).output();
        let refusal = Run::from(output.unwrap()).refusal();
        assert!(refusal.contains(words) && !refusal.contains("Zq8v"), "{refusal}");
    }
    assert!(!project.path("witnessed").exists());
}
