//! Every request gets a reply or an error, however it is written.

use serde_json::{Value, json};

use super::session::Session;
use crate::project::Project;

/// With its `id` last, as the official TypeScript client writes it.
fn ping(id: &str, value: &[u8]) -> Vec<u8> {
    let end = format!(r#"}},"jsonrpc":"2.0","id":{id}}}"#);
    [br#"{"method":"ping","params":{"x":"#, value, end.as_bytes()].concat()
}

#[test]
fn a_request_that_cannot_be_served_gets_an_error_and_the_server_goes_on() {
    let project = Project::new();
    let mut session = Session::new(&project);
    let deep = "[".repeat(5000) + &"]".repeat(5000);
    let huge = format!("\"{}\"", "x".repeat(17 << 20));
    for (line, id, code) in [
        (ping("2", b"NaN"), json!(2), -32700),
        (ping("\"b\"", b"\"caf\xe9\""), json!("b"), -32700),
        (ping("4", b"1e999"), json!(4), -32700),
        (ping("5", b"\"a\tb\""), json!(5), -32700),
        (ping("6", deep.as_bytes()), json!(6), -32700),
        (ping("7", huge.as_bytes()), json!(7), -32600),
        (ping("1.5", b"0"), json!(1.5), -32600),
        (ping("18446744073709551615", b"0"), json!(u64::MAX), -32600),
        (ping("null", b"0"), Value::Null, -32600),
        ([b"[", &ping("8", b"0")[..], b"]"].concat(), json!(8), -32600),
        (br#"{"id":9,"method":"ping"}"#.into(), json!(9), -32600),
        (br#"{"jsonrpc":"2.0","id":10}"#.into(), json!(10), -32600),
        (br#"{"jsonrpc":"2.0","id":11,"method":"pi"#.into(), json!(11), -32700),
        (b"hello".into(), Value::Null, -32700),
    ] {
        session.send_bytes(&line);
        let reply = session.receive();
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)), "{reply}");
    }
    assert_eq!(session.ask("ping", "{}"), json!({}));
}

#[test]
fn a_result_whose_error_is_cut_inside_an_emoji_is_recorded() {
    let project = Project::new();
    let mut session = Session::start(&project, "mcp --tools runs");
    session.call(
        "record_session_start",
        json!({ "environment": { "os": "a", "python_version": "3" } }),
    );
    let outcome = r#"{"nodeid": "t", "outcome": "failed", "duration": 1, "error": "got \ud83d"}"#;
    session
        .ask("tools/call", format!(r#"{{"name": "record_test_outcome", "arguments": {outcome}}}"#));
    assert!(session.call("get_last_run", json!({})).to_string().contains("got \u{fffd}"));
}

#[test]
fn only_requests_are_answered_and_the_last_needs_no_line_break() {
    let lines = [
        r#"{"jsonrpc":"2.0","id":1,"result":{}}"#,
        r#"{"jsonrpc":"2.0","id":null,"error":{"code":NaN}}"#,
        r#"{"jsonrpc":"2.0","method":"notifications/progress","params":{"progress":NaN}}"#,
        " ",
        r#"{"jsonrpc":"2.0","id":2,"method":"ping"}"#,
    ];
    let run = Project::new().pipe(lines.join("\r\n"), "mcp").exits(0);
    assert_eq!(run.json(), json!({ "jsonrpc": "2.0", "id": 2, "result": {} }));
}
