//! The session file: its bytes, and what is never lost.

use super::*;

fn fetch(url: String) -> Value {
    json!({ "client": "fetch", "url": url })
}

#[test]
fn the_same_calls_give_the_same_bytes_and_a_failed_run_keeps_them() {
    let project = Project::new();
    let api = Api::start(&project);
    let mut orders =
        ["echo/b", "login", "echo/a"].map(|path| fetch(format!("{}/{path}", api.http)));
    write_suite(&project, &orders);
    assert_holds(&run(&project, RECORD, &node_server()).exits(0).stderr, "Recorded 3 calls");
    let first = project.read("session.json");
    orders.reverse();
    write_suite(&project, &orders);
    run(&project, RECORD, &node_server()).exits(0);
    assert_eq!(project.read("session.json"), first);

    let flags = format!("{REPLAY} --junit ./session.json");
    assert_holds(&run(&project, &flags, &node_server()).exits(1).stderr, "is the session");
    assert_eq!(project.read("session.json"), first);

    write_suite(&project, &orders[..1]);
    project.write("suite.json", project.read("suite.json").replace("false", "true"));
    assert_holds(&run(&project, RECORD, &node_server()).exits(1).stderr, "was not written");
    assert_eq!(project.read("session.json"), first);

    write_suite(&project, &[fetch(format!("{}/bytes/70000", api.http))]);
    assert_holds(&session_error(run(&project, RECORD, &node_server())), "limit of 16 MiB");
    assert_eq!(project.read("session.json"), first);
}

#[test]
fn a_file_that_is_not_a_session_is_neither_replayed_nor_replaced() {
    let project = Project::new();
    write_suite(&project, &[json!({})]);
    let fixture = fs::read_to_string(source("format-1.json")).unwrap();
    for (content, complaint) in [
        (project.read("suite.json"), "is not a session file"),
        ("SQLite format 3\0 and no more".to_owned(), "not a database"),
        (fixture.replace("\"formatVersion\": 1", "\"formatVersion\": 2"), "of format 2"),
        (fixture.replace("\"status\"", "\"state\""), "unknown field `state`"),
        (fixture[..200].to_owned(), "damaged"),
    ] {
        project.write("session.json", &content);
        assert_holds(&session_error(run(&project, REPLAY, &node_server())), complaint);
        assert_holds(&session_error(run(&project, RECORD, &node_server())), "left as it is");
        assert_eq!(project.read("session.json"), content);
    }
    let missing = session_error(run(&project, "--session absent.json", &node_server()));
    assert_holds(&missing, "cannot read absent.json");
}

/// `format-1.json` stands for the files that users have. It must never change.
#[test]
fn format_1_replays() {
    let project = Project::new();
    let api = Api::start(&project);
    project.write("old.db", fs::read(source("format-1.json")).unwrap());
    let post = |path: &str, body: &str| json!({ "client": "fetch", "url": format!("{}/{path}", api.http), "method": "POST", "body": body });
    let get = |path| fetch(format!("{}/{path}", api.http));
    let orders = [
        get("weather?key=1&city=Seoul"),
        get("weather?city=Seoul&key=2"),
        post("bot$KEY/send", r#"{"text": "hi", "password": "x"}"#),
        get("old"),
        get("gone"),
    ];
    write_suite(&project, &orders);
    let mut command = command(&project, "--session old.db --env API --env KEY", &node_server());
    finish(command.env("API", &api.http).env("KEY", "dummy")).exits(0);
    let results = results(&project);
    let bodies: Vec<_> = results[..4].iter().map(|result| &result["body"]).collect();
    assert_eq!(bodies, ["{\"temp\": 21}\n", "{\"temp\":22}", "sent by dummy", "\0\u{ff}"]);
    assert_eq!([&results[2]["status"], &results[3]["redirected"]], [&json!(201), &json!(true)]);
    assert_eq!(results[4]["error"], "TypeError ENOTFOUND");
}
