//! A key in a URL's path that Casewise was not given, and the ids beside it.

use super::*;

const IDS: [&str; 3] =
    ["64b7f0c2a1d3e5f7091b2c3d", "64b7f0c2a1d3e5f7091b2c3e", "64b7f0c2a1d3e5f7091b2c3f"];

fn get_all(project: &Project, api: &str, client: &str, paths: &[impl AsRef<str>]) {
    let get = |path: &str| json!({ "client": client, "url": format!("{api}/{path}") });
    write_suite(project, &paths.iter().map(|path| get(path.as_ref())).collect::<Vec<_>>());
}

/// The server takes `key` from `file`, and puts it where an order has `place`.
fn check(server: &[PathBuf], client: &str, file: &str, place: &str, key: &str) {
    let project = Project::new();
    let api = Api::start(&project);
    let paths = IDS.map(|id| format!("mirror/v6/{place}/item/{id}"));
    get_all(&project, &api.http, client, &paths[..2]);
    project.write(file, key);
    let notes = run(&project, RECORD, server).exits(0).stderr;
    let session = project.read("session.json");
    assert!(!session.contains(key) && !notes.contains(key), "{session}");
    assert_holds(&session, &format!("]/item/{}", IDS[0]));

    let http = api.http.clone();
    drop(api);
    get_all(&project, &http, client, &[&paths[1], &paths[0]]);
    for present in [key, "dummy", "0a1b2c3d4e5f6a7b8c9d0e1f", ""] {
        project.write(file, present);
        run(&project, REPLAY, server).exits(0);
        let body = results(&project)[0]["body"].to_string();
        assert_holds(&body, IDS[1]);
        assert!(present != key || body.contains(key), "{body}");
    }

    project.write(file, key);
    get_all(&project, &http, client, &paths[2..]);
    let missed = run(&project, &format!("{REPLAY} --json --junit junit.xml"), server).exits(1);
    let all = missed.stdout + &missed.stderr + &project.read("junit.xml");
    assert_holds(&all, &format!("]/item/{} was not recorded", IDS[2]));
    assert!(!all.contains(key), "{all}");
}

#[test]
fn a_variable_that_a_node_server_loads() {
    check(&node_server(), "fetch", "vault", "$KEY", "hushhush");
}

#[test]
fn a_variable_that_a_python_server_loads() {
    check(&python_server(), "requests", "vault", "bot$KEY", "4711:hush-key");
}

#[test]
fn a_key_that_is_known_only_by_its_look() {
    check(&node_server(), "node", "settings", "$SETTING0", "9d41c7e0b2a8f6530e1d7b4a");
}

#[test]
fn ids_that_look_like_keys_still_tell_calls_apart() {
    let project = Project::new();
    let api = Api::start(&project);
    project.write("settings", IDS.join(" "));
    get_all(&project, &api.http, "fetch", &["echo/$SETTING0", "echo/$SETTING1"]);
    run(&project, RECORD, &node_server()).exits(0);
    get_all(&project, &api.http, "fetch", &["echo/$SETTING2", "echo/$SETTING1", "echo/$SETTING0"]);
    assert_holds(&session_error(run(&project, REPLAY, &node_server())), "REPLAY_MISS");
    let results = results(&project);
    assert!(results[0]["error"].is_string());
    assert_holds(&results[1]["body"].to_string(), IDS[1]);
    assert_holds(&results[2]["body"].to_string(), IDS[0]);
}

#[test]
fn what_may_be_an_id_is_stored_as_a_hash_and_matches_only_itself() {
    let uuids = ["5b1e7c02-9a4d-4f63-8c17-e2d90a6b3f48", "5b1e7c02-9a4d-4f63-8c17-e2d90a6b3f49"];
    for (path, own, other) in
        [("mirror/prices/$SETTING0/CHF", IDS[0], IDS[1]), ("echo/$SETTING0", uuids[0], uuids[1])]
    {
        let project = Project::new();
        let api = Api::start(&project);
        get_all(&project, &api.http, "fetch", &[path]);
        project.write("settings", own);
        run(&project, RECORD, &node_server()).exits(0);
        let session = project.read("session.json");
        assert!(!session.contains(own), "{session}");
        drop(api);
        run(&project, REPLAY, &node_server()).exits(0);
        assert_holds(&results(&project)[0]["body"].to_string(), own);

        project.write("settings", other);
        let missed = session_error(run(&project, REPLAY, &node_server()));
        assert!(missed.contains("REPLAY_MISS") && !missed.contains(other), "{missed}");

        // A session that has the value in full.
        let mark = &session[session.find("[key:").unwrap()..][.."[key:12345678]".len()];
        project.write("session.json", session.replace(mark, own));
        project.write("settings", own);
        run(&project, REPLAY, &node_server()).exits(0);
    }
}

#[test]
fn a_password_in_xml_is_not_stored() {
    let project = Project::new();
    let api = Api::start(&project);
    let run_with = |flags, password: &str| {
        let body = format!("<Login><User>me</User><Password>{password}</Password></Login>");
        let url = format!("{}/echo", api.http);
        write_suite(
            &project,
            &[json!({ "client": "fetch", "url": url, "method": "POST", "body": body })],
        );
        run(&project, flags, &node_server()).exits(0);
    };
    run_with(RECORD, "hush");
    assert_holds(&project.read("session.json"), "<User>me</User><Password>[redacted]</Password>");
    run_with(REPLAY, "other");
}
