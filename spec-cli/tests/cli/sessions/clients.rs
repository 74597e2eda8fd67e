//! Each client gets the same with no session, while recording, and in replay.

use super::*;

fn orders(api: &Api, client: &str, round: &str) -> Vec<Value> {
    let (http, https) = (&api.http, &api.https);
    let kind = |kind: &str| json!({ "content-type": kind });
    let count = format!("{http}/count/{round}-{}", client.replace(' ', "-"));
    let mut orders = vec![
        json!({ "url": format!("{https}/echo/a%20b?q=%C3%A9") }),
        json!({ "url": format!("{https}/echo"), "method": "POST", "body": r#"{"a": [1]}"#, "headers": kind("application/json") }),
        json!({ "url": format!("{http}/echo"), "method": "PUT", "body": "a=1&b=x+y", "headers": kind("application/x-www-form-urlencoded") }),
        json!({ "url": format!("{http}/echo"), "method": "PATCH", "body": "\0\u{ff}\r\n", "headers": kind("image/png") }),
        json!({ "url": format!("{http}/echo"), "method": "DELETE" }),
        json!({ "url": format!("{http}/echo"), "method": "HEAD" }),
        json!({ "url": count }),
        json!({ "url": count }),
        json!({ "url": count, "times": 4 }),
        json!({ "url": format!("{http}/silence"), "seconds": 1 }),
        json!({ "url": api.closed }),
        json!({ "url": https.replace("127.0.0.1", "localhost") }),
    ];
    let routes =
        ["packed/gzip", "redirect", "status/204", "status/503", "bytes/300", "chunks", "hangup"];
    orders.extend(routes.map(|route| json!({ "url": format!("{http}/{route}") })));
    if ["fetch", "node"].contains(&client) {
        orders.extend(
            ["deflate", "br"].map(|name| json!({ "url": format!("{http}/packed/{name}") })),
        );
    }
    orders.iter_mut().for_each(|order| order["client"] = client.into());
    orders
}

fn check(server: &[PathBuf], clients: &[&str]) {
    let project = Project::new();
    let api = Api::start(&project);
    let write = |round| {
        let all: Vec<_> = clients.iter().flat_map(|client| orders(&api, client, round)).collect();
        write_suite(&project, &all);
    };
    let run = |flags: &str| {
        let mut command = command(&project, &format!("{flags} --env NODE_EXTRA_CA_CERTS"), server);
        let run = finish(command.env("NODE_EXTRA_CA_CERTS", "api.pem")).exits(0);
        assert!(!run.stderr.contains("warning"), "{}", run.stderr);
        results(&project)
    };
    write("plain");
    let plain = run("");
    for own in plain.chunks(plain.len() / clients.len()) {
        assert_eq!(own[1]["body"], r#"{"method": "POST", "at": "", "bytes": 10}"#);
        let counts: Vec<_> = own[6..12].iter().map(|result| &result["body"]).collect();
        assert_eq!(counts, ["1", "2", "3", "4", "5", "6"]);
        assert_eq!(own.iter().filter(|result| result["error"].is_string()).count(), 4, "{own:?}");
    }
    let assert_plain = |results: Vec<Value>, when: &str| {
        assert_eq!(results.len(), plain.len());
        for (at, (result, expected)) in results.iter().zip(&plain).enumerate() {
            assert_eq!(result, expected, "result {at} {when}");
        }
    };
    write("recorded");
    assert_plain(run(RECORD), "while recording");
    drop(api);
    assert_plain(run(REPLAY), "in replay");
}

#[test]
fn fetch_and_node_http() {
    check(&node_server(), &["fetch", "node"]);
}

#[test]
fn urllib_requests_aiohttp_and_httpx() {
    let clients =
        ["urllib", "requests", "aiohttp", "httpx", "httpx async", "httpx2", "httpx2 async"];
    check(&python_server(), &clients);
}
