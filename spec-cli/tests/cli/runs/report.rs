//! `casewise runs report`, as a real browser shows it.

use std::process::Command;

use serde_json::json;

use super::explain::failed_run;
use crate::project::{Project, Run, repository};

#[test]
fn the_page_shows_markup_as_text_and_each_pair_in_its_state() {
    let project = failed_run("").0;
    project.run("runs report --spec fee.json -o out/report.html").exits(0);
    let mut look = Command::new(repository().join(".venv/bin/python"));
    look.arg(repository().join("spec-cli/tests/cli/runs/look.py"))
        .arg(project.path("out/report.html"));
    let seen = Run::from(look.output().unwrap()).exits(0).json();

    let text = seen["text"].as_str().unwrap();
    for shown in [
        "Test run: failed",
        "<img src=x onerror=alert(1)>",
        "<b>world</b>",
        "zone = eu and size = large",
    ] {
        assert!(text.contains(shown), "{shown}\n{text}");
    }
    assert_eq!((&seen["foreign"], &seen["requests"]), (&json!(0), &json!(1)));
    let state = |pair: &str| seen["pairs"][pair]["state"].as_str().unwrap();
    let pairs = ["zone = eu, size = large", "zone = eu, pay = cash", "zone = home, pay = cash"];
    assert_eq!(pairs.map(state), ["failing", "impossible", "covered"]);
    let [a, b, c] = pairs.map(|pair| &seen["pairs"][pair]["colour"]);
    assert!(a != b && b != c && a != c);
    assert_eq!(seen["pairs"].as_object().unwrap().len(), 3 * 9 + 6 * 6 + 4);
}

#[test]
fn it_replaces_an_earlier_report_and_no_other_file() {
    let project = Project::new();
    project.write("junit.xml", include_str!("nextest.xml"));
    for _ in 0..2 {
        project.run("runs report junit.xml -o report.html").exits(0);
    }
    assert_eq!(project.run("runs report junit.xml").exits(0).stdout, project.read("report.html"));
    assert!(
        project.run("runs report junit.xml -o junit.xml").refusal().contains("is not a report")
    );
    assert_eq!(project.read("junit.xml"), include_str!("nextest.xml"));
}
