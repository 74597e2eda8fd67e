//! How the hooks get into the server, and what happens when they do not.

use super::*;

/// Records one call, with the hooks in a folder whose name needs quoting.
fn record(project: &Project, server: &[PathBuf], client: &str, variable: (&str, &str)) {
    let api = Api::start(project);
    write_suite(project, &[json!({ "client": client, "url": format!("{}/echo", api.http) })]);
    let temporary = project.path("my \"temporary\" files");
    fs::create_dir(&temporary).unwrap();
    let mut command = command(project, &format!("{RECORD} --env {}", variable.0), server);
    let run = finish(command.env(variable.0, variable.1).env("TMPDIR", &temporary)).exits(0);
    assert_holds(&run.stderr, "Recorded 1 call in");
    assert_eq!(fs::read_dir(temporary).unwrap().count(), 0);
}

#[test]
fn node_is_hooked_through_npx_and_keeps_its_own_options() {
    let project = Project::new();
    project.write("own.cjs", "require('fs').appendFileSync('own.log', `${process.argv[1]}\n`)");
    let script = format!("node '{}'", source("server.mjs").display());
    let server = ["npx", "--offline", "--no-update-notifier", "-c", &script].map(PathBuf::from);
    record(&project, &server, "fetch", ("NODE_OPTIONS", "--require ./own.cjs"));
    assert_holds(&project.read("own.log"), "server.mjs");
}

#[test]
fn python_keeps_its_own_sitecustomize_and_gets_no_client_imported() {
    let project = Project::new();
    fs::create_dir(project.path("own")).unwrap();
    project.write(
        "own/sitecustomize.py",
        "import sys\nopen('own.log', 'w').write(str([*sys.modules]))",
    );
    record(&project, &python_server(), "urllib", ("PYTHONPATH", "own"));
    let modules = project.read("own.log");
    assert_holds(&modules, "'_casewise_session'");
    for name in ["aiohttp", "asyncio", "http.client", "httpx", "httpx2", "ssl", "urllib3"] {
        assert!(!modules.contains(&format!("'{name}'")), "{name}");
    }
}

#[test]
fn a_server_without_a_hook_is_refused_before_any_case() {
    let project = Project::new();
    let api = Api::start(&project);
    write_suite(&project, &[json!({ "client": "fetch", "url": format!("{}/echo", api.http) })]);
    project.write("session.json", fs::read(source("format-1.json")).unwrap());
    let server =
        [["env", "-u", "NODE_OPTIONS"].map(PathBuf::from).to_vec(), node_server()].concat();
    for flags in [RECORD, REPLAY] {
        assert_holds(&session_error(run(&project, flags, &server)), "no hook loaded");
    }
    assert!(!project.path("api.log").exists());
}

#[test]
fn the_flags_exclude_each_other_determinism_and_urls() {
    let project = Project::new();
    let api = Api::start(&project);
    write_suite(&project, &[json!({})]);
    for own in [RECORD, REPLAY] {
        let other = if own == RECORD { REPLAY } else { RECORD };
        let url = format!("--url {}", api.http);
        for rest in [&format!("{other} -- node"), "--determinism -- node", &url] {
            let stderr = project.run(&format!("test suite.json {own} {rest}")).exits(1).stderr;
            assert_holds(&stderr, "cannot be used with");
        }
    }
}
