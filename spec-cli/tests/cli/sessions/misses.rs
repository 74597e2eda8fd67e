//! What was not recorded is stopped, and fails the run though the server swallows the error.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::thread;

use super::*;

const RAW_REQUEST: &str = "GET /echo HTTP/1.0\r\n\r\n";

/// Stands for a local database: it answers anything with `PONG`.
fn database() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = stream.read(&mut [0; 64]).and_then(|_| stream.write_all(b"PONG"));
        }
    });
    port
}

fn check(server: &[PathBuf], clients: &[&str]) {
    let project = Project::new();
    let api = Api::start(&project);
    let (http, client, database) = (&api.http, clients[0], database());
    let get = |client, path: &str| json!({ "client": client, "url": format!("{http}/{path}") });
    let post = |body| json!({ "client": client, "url": format!("{http}/echo"), "method": "POST", "body": body });
    let raw = |url: &str, body| json!({ "client": "socket", "url": url, "body": body });
    let local = format!("tcp://127.0.0.1:{database}");
    let recorded = [get(client, "echo?city=Seoul&token=1"), get(client, "chunks"), post("[1]")];
    write_suite(&project, &[&recorded[..], &[raw(http, RAW_REQUEST)]].concat());
    let warning = run(&project, RECORD, server).exits(0).stderr;
    assert_holds(&warning, "replay will stop it:\n  an HTTP request to");

    let mut orders = vec![
        raw(&local, "PING"),
        get(client, "chunks"),
        get(client, "chunks"),
        post("[2]"),
        raw(http, RAW_REQUEST),
        raw(&local, RAW_REQUEST),
        // This leads to the same listener, but the hooks take it for another machine's name.
        raw(&format!("tcp://127.1:{database}"), "PING"),
    ];
    orders.extend(clients.iter().map(|client| get(client, "echo?city=Busan&token=hush")));
    write_suite(&project, &orders);
    let seen_by_api = project.read("api.log");
    let replayed = run(&project, &format!("{REPLAY} --json --junit junit.xml"), server);
    let report = replayed.json();
    assert_eq!(report["summary"]["passed"], 2);
    assert_eq!(report["summary"]["failed"], orders.len() - 2);
    let cause = report["cases"][2]["operation"]["diagnostic"]["message"].as_str().unwrap();
    assert_holds(cause, "was made more often");
    assert_holds(&project.read("junit.xml"), cause);
    let message = session_error(replayed);
    assert_eq!(project.read("api.log"), seen_by_api);

    let results = results(&project);
    assert_eq!([&results[0]["body"], &results[1]["body"]], ["PONG", "onetwo"]);
    assert!(results[2..].iter().all(|result| result["error"].is_string()), "{results:?}");
    for part in [
        &format!("REPLAY_MISS: GET {http}/echo?city=Busan&token=[redacted] was not recorded"),
        &format!("nearest recorded call: GET {http}/echo?city=Seoul&token=[redacted]"),
        &format!("REPLAY_MISS: GET {http}/chunks was made more often than the 1 call recorded"),
        "recorded: [1]",
        "now:      [2]",
        &format!("REPLAY_BLOCKED: a connection to {}", http.trim_start_matches("http://")),
        "REPLAY_BLOCKED: an HTTP request to",
        " 127.1",
    ] {
        assert_holds(&message, part);
    }
    assert!(!message.contains("hush"), "{message}");
}

#[test]
fn in_node() {
    check(&node_server(), &["fetch", "node"]);
}

#[test]
fn in_python() {
    check(&python_server(), &["httpx", "httpx2 async", "urllib", "requests", "aiohttp"]);
}
