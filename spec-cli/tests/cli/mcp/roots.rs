//! Which folders may be used when the client has no roots, and what errors quote from them.

use std::fs;

use serde_json::{Value, json};

use super::session::Session;
use crate::project::{AGE, Project};

fn start(project: &Project, flags: &str, home: &str) -> Session {
    let mut command = project.command(&format!("mcp --tools generator,runs,web {flags}"));
    command.env_remove("CASEWISE_STORE").env_remove("CASEWISE_MEMORY_SERVER");
    Session::of(command.env("HOME", project.path(home)).env("USERPROFILE", project.path(home)))
}

#[track_caller]
fn refusal(result: &Value) -> &str {
    assert_eq!(result["isError"], true, "{result}");
    result["content"][0]["text"].as_str().unwrap()
}

fn run_start() -> Value {
    json!({ "environment": { "os": "Linux", "python_version": "3" } })
}

#[test]
fn the_home_folder_and_those_above_it_are_no_project() {
    let project = Project::new();
    fs::create_dir(project.path("me")).unwrap();
    for home in ["", "me"] {
        let mut session = start(&project, "", home);
        for (tool, arguments) in [
            ("validate-spec", json!({ "path": project.path("age.json") })),
            ("generate-test-code", json!({ "specification": AGE, "output": "age.test.ts" })),
            ("audit-cases", json!({ "specification": AGE, "cases_path": "cases.csv" })),
            ("record_session_start", run_start()),
            ("get_last_run", json!({})),
            ("explain-failures", json!({ "specification": AGE })),
            ("write_test", json!({ "crawl_data": "{}" })),
            ("run_test", json!({})),
        ] {
            assert!(refusal(&session.call(tool, arguments)).contains("--root"), "{tool}");
        }
        let pathless = json!({ "specification": AGE, "output": "" });
        assert_eq!(session.call("generate-test-code", pathless)["isError"], false);
    }
    assert_eq!(project.names(), ["age.json", "me"]);
    let mut session = start(&project, "--store runs.jsonl", "");
    assert_eq!(session.call("record_session_start", run_start())["isError"], false);
}

#[cfg(unix)]
#[test]
fn nor_is_the_top_of_the_file_system() {
    let project = Project::new();
    let mut session = Session::of(project.command("mcp").current_dir("/").env_remove("HOME"));
    let result = session.call("validate-spec", json!({ "path": project.path("age.json") }));
    assert!(refusal(&result).contains("--root"));
}

#[test]
fn given_roots_take_the_place_of_the_working_folder() {
    let (working, first, second) = (Project::new(), Project::new(), Project::new());
    let flags = format!("--root {} --root {}", first.path("").display(), second.path("").display());
    let mut session = start(&working, &flags, "elsewhere");
    let arguments = json!({ "path": second.path("age.json"), "output": "cases.json" });
    assert_eq!(session.call("generate-test-code", arguments)["isError"], false);
    session.call("record_session_start", run_start());
    assert_eq!(first.names(), [".casewise", "age.json", "cases.json"]);
    let outside = session.call("validate-spec", json!({ "path": working.path("age.json") }));
    assert!(refusal(&outside).contains("is outside"));
    assert!(working.run("mcp --root age.json").refusal().contains("it is no folder"));
}

#[test]
fn an_error_quotes_a_spec_but_no_other_file() {
    let project = Project::new();
    let mut session = Session::new(&project);
    for (name, text) in [
        (".env", "DB_PASSWORD=hush-1\nAPI_TOKEN=hush-2\n"),
        ("prod.env", "DATABASE_URL=postgres://me:hush-1@db/app\nAPI_TOKEN=hush-2\n"),
        ("auth.env", "AUTHENTICATION_TOKEN=hush-1\nAPI_TOKEN=hush-2\n"),
        ("docs.env", "DB_PASSWORD=hush-1\nDOCS=http://localhost/openapi.json\n"),
        ("account.json", r#"{"type": "hush-1", "private_key": "hush-2"}"#),
        ("secrets.yaml", "db:\n  password: hush-1\n  port: [hush-2\n"),
    ] {
        project.write(name, text);
        for arguments in [
            json!({ "path": name, "cases": "[]" }),
            json!({ "specification": AGE, "cases_path": name }),
        ] {
            let result = session.call("audit-cases", arguments);
            let reply = result.to_string();
            assert!(reply.contains(name) && !reply.contains("hush"), "{reply}");
        }
    }
    project.write("age.json", AGE.replace("min", "mni"));
    let result = session.call("validate-spec", json!({ "path": "age.json" }));
    assert!(refusal(&result).contains(r#"{"mni": 18"#));
}

#[test]
fn an_error_in_source_code_shows_its_names_but_not_its_lines() {
    let project = Project::new();
    let mut session = Session::new(&project);
    project.write("shop.py", "TOKEN = 'hush'\ndef fee(parcel: Parcel, key='hush'): pass");
    for (function, name) in [("fee", "`Parcel`"), ("TOKEN", "`TOKEN`")] {
        let result =
            session.call("validate-spec", json!({ "path": format!("shop.py:{function}") }));
        let reply = result.to_string();
        assert!(reply.contains(name) && !reply.contains("hush"), "{reply}");
    }
}
