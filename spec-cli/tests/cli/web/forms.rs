//! Boundary tests that need no model, against servers with and without faults.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};

use super::{Site, python, web};
use crate::project::{Project, Run};

/// One case for each value, which keeps the browser's work small.
fn lower_strength(project: &Project, spec: &str) {
    let spec = format!("generated_tests/{spec}.spec.json");
    project.write(
        &spec,
        project.read(&spec).replace("\"negatives\"", "\"strength\": 1, \"negatives\""),
    );
}

#[test]
fn six_planted_faults_are_found_and_none_on_the_correct_twin() {
    let (project, site) = (Project::new(), Site::start());
    let crawl = web(&project, &format!("crawl {}", site.url("booking"))).exits(0).stdout;
    project.write("booking.json", &crawl);
    project.write("faulty.json", crawl.replace("/booking", "/faulty"));
    // The project's own pytest settings would stop the run.
    project.write("pytest.ini", "[pytest]\naddopts = --no-such-flag\n");
    project.write("conftest.py", "raise SystemExit\n");

    web(&project, "write booking.json").exits(0);
    let correct = web(&project, "run").exits(0).stdout;
    assert!(correct.contains(" passed, 0 failed, 0 skipped"), "{correct}");

    web(&project, "write faulty.json").exits(0);
    let summary = web(&project, "run").exits(1).stdout;
    let accepted = summary.lines().filter_map(|line| line.strip_prefix("  Accepted, though "));
    let accepted: BTreeSet<_> = accepted.map(|line| line.split_once(": ").unwrap().0).collect();
    let too_much = [
        "day \"2031-04-01\" is above the maximum 2031-03-31",
        "guests 0 is below the minimum 1",
        "name \"aaaaaaaaaaa\" is longer than the maximum length 10",
    ];
    assert_eq!(accepted, too_much.into(), "{summary}");

    // Each value that is wrongly refused fails a case in which it is the only such value.
    let too_little = [r#""name": "aa","#, r#""guests": "8""#, r#""day": "2031-03-01""#];
    let lines: Vec<_> = summary.lines().collect();
    let refused = lines.windows(2).filter(|pair| pair[0].contains("A valid case was refused"));
    let faults = |pair: &[&str]| too_little.map(|value| pair[1].contains(value));
    let found: BTreeSet<_> = refused.map(faults).collect();
    for alone in [[true, false, false], [false, true, false], [false, false, true]] {
        assert!(found.contains(&alone), "{summary}");
    }
    assert!(!found.contains(&[false; 3]), "{summary}");

    let causes = summary.split_once("have in common\n").unwrap().1.split_once("test_form[");
    assert!(causes.unwrap().0.contains("guests = 8"), "{summary}");
    let report = project.read(summary.trim_end().rsplit_once("Report: ").unwrap().1);
    for part in ["have in common", &format!("page: {}", site.url("faulty")), "ended: 2"] {
        assert!(report.contains(part), "{part}");
    }
}

/// Chromium is the reference for what HTML allows: with `--trust-browser` and a server that takes
/// anything, a case passes only if the browser judges it as the spec does.
#[test]
fn the_spec_agrees_with_the_browser_on_every_kind_of_control() {
    let (project, mut site) = (Project::new(), Site::start());
    project
        .write("page.json", web(&project, &format!("crawl {}", site.url("kinds"))).exits(0).stdout);
    let notes = web(&project, "write page.json --trust-browser").exits(0).stderr;
    assert!(notes.contains("photo (a file), id (read-only), old (disabled)"), "{notes}");
    lower_strength(&project, "kinds");
    web(&project, "write page.json").exits(0);

    // HTML cannot say that two passwords match, so only those cases get through.
    let summary = web(&project, "run").exits(1).stdout;
    let failed: Vec<_> = summary.lines().filter(|line| line.starts_with("test_form[")).collect();
    assert!(failed.iter().all(|name| name.contains("[breaks_rule_1_password")), "{summary}");
    let sent: Value = serde_json::from_str(&site.log.next().unwrap().unwrap()).unwrap();
    assert_eq!(sent["password"], sent["password2"]);
    assert_eq!(sent["id"], json!(["7"]));

    let mut ruff = Command::new(python());
    ruff.args(["-m", "ruff", "check", "--isolated"]).arg(project.path("generated_tests"));
    let lint = Run::from(ruff.env("RUFF_NO_CACHE", "true").output().unwrap());
    assert_eq!(lint.code, Some(0), "{}", lint.stdout);
}

#[test]
fn a_login_serves_by_its_path_and_nothing_leaks_between_cases() {
    let (project, site) = (Project::new(), Site::start());
    let cookie =
        json!({ "name": "session", "value": "s3cret", "domain": "127.0.0.1", "path": "/" });
    let origin =
        json!({ "origin": site.address, "localStorage": [{ "name": "token", "value": "t0ken" }] });
    project.write("login.json", json!({ "cookies": [cookie], "origins": [origin] }).to_string());

    web(&project, &format!("write {} --storage-state login.json", site.url("private"))).exits(0);
    let code = project.read("generated_tests/test_private.py");
    assert!(code.contains("STORAGE_STATE = \"../login.json\"") && !code.contains("s3cret"));
    let summary = web(&project, "run").exits(0).stdout;
    assert!(summary.starts_with("PASSED: 3 passed"), "{summary}");
}
