//! What a server is given, and that no output shows it.

use std::process::Command;

use super::odd::{self, checked};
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
