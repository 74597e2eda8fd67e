//! MCPeak's SQLite sessions.

use super::*;

fn prepare(client: &str, status: &str) -> (Project, Api) {
    let project = Project::new();
    let api = Api::start(&project);
    fs::create_dir(project.path("50%?#")).unwrap();
    let mut write = Command::new(python());
    write.arg(source("mcpeak.py")).arg(project.path("50%?#/old.json")).args([&api.http, status]);
    assert!(write.status().unwrap().success());
    let get = |path: &str| json!({ "client": client, "url": format!("{}/{path}", api.http) });
    let mut post = get("ask");
    post["method"] = "POST".into();
    post["headers"] = json!({ "content-type": "application/json" });
    post["body"] = r#"{"userPassword2": "x", "heat": 1.0, "max_tokens": 5}"#.into();
    let weather = [get("weather?q=a+b&apiKey=1"), get("weather?apiKey=2&q=a%20b")];
    write_suite(&project, &[&weather[..], &[post, get("private/path"), get("down")]].concat());
    (project, api)
}

#[test]
fn they_replay_for_node_and_python() {
    let servers = [
        (node_server(), "fetch", "TypeError ECONNREFUSED"),
        (python_server(), "httpx", "ConnectError"),
    ];
    for (server, client, error) in servers {
        let (project, _api) = prepare(client, "completed");
        let before = fs::read(project.path("50%?#/old.json")).unwrap();
        run(&project, "--session 50%?#/old.json", &server).exits(0);
        let results = results(&project);
        for (result, number) in results.iter().zip(1..=4) {
            assert_eq!(result["body"], json!({ "n": number }).to_string());
        }
        assert_eq!(results[4]["error"], error);
        assert_eq!(fs::read(project.path("50%?#/old.json")).unwrap(), before);
        assert_eq!(fs::read_dir(project.path("50%?#")).unwrap().count(), 1);
    }
}

#[test]
fn one_from_a_failed_run_does_not() {
    let (project, _api) = prepare("fetch", "failed");
    let message = session_error(run(&project, "--session 50%?#/old.json", &node_server()));
    assert_holds(&message, "the run that recorded it did not pass");
}
