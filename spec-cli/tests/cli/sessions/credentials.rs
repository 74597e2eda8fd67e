//! No credential reaches the file, and replay does without the real ones.

use super::*;

/// Every secret here and in the API starts with `hush`.
fn check(server: &[PathBuf], client: &str) {
    let project = Project::new();
    let api = Api::start(&project);
    let http = &api.http;
    let form = json!({ "content-type": "application/x-www-form-urlencoded" });
    let mut orders = [
        json!({ "url": format!("{http}/mirror/$KEY/latest?x=$KEY"), "headers": { "authorization": "Bearer $KEY" } }),
        json!({ "url": format!("{http}/mirror?api_key=hush-query-1"), "headers": { "authorization": "Bearer hush-fixed-1", "cookie": "a=hush" } }),
        json!({ "url": format!("{http}/login"), "method": "POST", "body": "user=a&password=hush", "headers": form }),
        json!({ "url": format!("{http}/echo"), "method": "POST", "body": r#"{"a":{"clientSecret":"hush"},"note":"is $KEY"}"# }),
        json!({ "url": format!("{http}/echo?later=hush-granted-1") }),
    ];
    orders.iter_mut().for_each(|order| order["client"] = client.into());
    write_suite(&project, &orders);
    let run = |flags: &str, key: &str| {
        finish(command(&project, &format!("{flags} --env KEY"), server).env("KEY", key)).exits(0)
    };

    let notes = run(RECORD, "hush-real-key").stderr;
    assert_holds(&notes, "redacted in requests: `api_key`, `clientSecret`, `password`.");
    assert_holds(&notes, "redacted in responses: `access_token`");
    assert_holds(&project.read("results.log"), "hush-granted-1");
    let file = project.read("session.json");
    assert!(!file.contains("hush") && !file.contains("base64"), "{file}");
    assert_holds(&file, "/mirror/[env:KEY]/latest?x=[env:KEY]");
    assert_holds(&file, "sid=[redacted]; Path=/");

    drop(api);
    assert_holds(&run(REPLAY, "test").stderr, "Replayed 5 of 5 calls");
    let results = results(&project);
    assert_eq!(
        results[0]["body"],
        r#"{"path": "/mirror/test/latest?x=test", "saw": "Bearer test"}"#
    );
    assert_eq!(results[2]["body"], r#"{"access_token": "[redacted]", "expires_in": 60}"#);
}

#[test]
fn a_key_among_the_servers_arguments() {
    let project = Project::new();
    let api = Api::start(&project);
    let run_with = |flags, key: &str| {
        let url = format!("{}/mirror/bot{key}/created_at", api.http);
        write_suite(&project, &[json!({ "client": "fetch", "url": url })]);
        let arguments = ["--api-key", key, "--sort-key", "created_at"].map(PathBuf::from);
        run(&project, flags, &[node_server(), arguments.into()].concat()).exits(0).stderr
    };
    run_with(RECORD, "hush-Zq8vLk2Wm5Xt7");
    let file = project.read("session.json");
    assert!(!file.contains("hush"), "{file}");
    assert_holds(&file, "/mirror/bot[redacted]/created_at");
    assert_holds(&run_with(REPLAY, "dummy"), "Replayed 1 of 1 call");
}

#[test]
fn in_node() {
    check(&node_server(), "node");
}

#[test]
fn in_python() {
    check(&python_server(), "requests");
}
