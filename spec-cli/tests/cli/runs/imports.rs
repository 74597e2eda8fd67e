//! `casewise runs import` never records a pass that the runner did not give.

use std::process::Command;

use serde_json::{Value, json};

use crate::project::{Project, Run, repository};

/// Jest writes `junit.xml` there.
pub fn javascript_project() -> Project {
    let project = Project::new();
    let modules = repository().join("node_modules");
    let jest = json!({
        "transform": { "\\.ts$": modules.join("@swc/jest") },
        "reporters": [modules.join("jest-junit")],
    });
    project.write("package.json", json!({ "jest": jest }).to_string());
    project
}

pub fn run_runner(project: &Project, runner: &str, arguments: &str) -> Run {
    let mut command = Command::new(repository().join("node_modules/.bin").join(runner));
    command.args(arguments.split_whitespace()).current_dir(project.path(""));
    command.output().unwrap().into()
}

fn import(project: &Project, arguments: &str) -> Value {
    project.run(&format!("runs import {arguments}")).exits(0);
    project.run("runs show --json").exits(0).json()
}

fn outcome<'a>(run: &'a Value, name: &str) -> &'a str {
    let mut tests = run["tests"].as_array().unwrap().iter();
    let test = tests.find(|test| test["nodeid"].as_str().unwrap().ends_with(name));
    test.unwrap_or_else(|| panic!("{name}: {run}"))["outcome"].as_str().unwrap()
}

#[test]
fn a_jest_file_that_does_not_load_fails_and_a_todo_is_skipped() {
    let project = javascript_project();
    let slow = "() => new Promise((done) => setTimeout(done, 20))";
    project.write("cart.test.js", format!("test('sums', {slow}); test.todo('rounds');"));
    project.write("till.test.js", "require('./nowhere');");
    run_runner(&project, "jest", "--runInBand --json --outputFile=jest.json").exits(1);
    for (arguments, failure) in
        [("jest.json", "till.test.js"), ("junit.xml --exit-status 1", "(the run)")]
    {
        let run = import(&project, arguments);
        let outcomes = ["sums", "rounds", failure].map(|name| outcome(&run, name));
        assert_eq!(outcomes, ["passed", "skipped", "failed"], "{arguments}");
        assert_eq!(run["summary"]["exitstatus"], 1);
    }
    assert!(project.run("runs import junit.xml").stderr.contains("fails to load"));
}

#[test]
fn two_jest_files_of_one_spec_stay_apart() {
    let project = javascript_project();
    project.write(
        "age.ts",
        "export function age() {}\nexport function shut() { throw new Error('bad age'); }",
    );
    project.run("generate age.json -f jest -o a.test.ts --target ./age:age").exits(0);
    project.run("generate age.json -f jest -o b.test.ts --target ./age:shut").exits(0);
    run_runner(&project, "jest", "--runInBand").exits(1);
    let report = project.run("explain age.json junit.xml --json").exits(0).json();
    let mut failed = [0, 1].map(|at| report["groups"][at]["failed"].as_u64());
    failed.sort();
    assert_eq!((failed, &report["flaky"]), ([Some(2), Some(5)], &json!([])));
}

#[test]
fn an_error_that_vitest_leaves_out_of_its_report_fails_the_run() {
    let project = javascript_project();
    project.write("a.test.js", "test('forgets', () => { Promise.reject(new Error('late')); });");
    run_runner(&project, "vitest", "run --globals --reporter=junit --outputFile=junit.xml")
        .exits(1);
    assert_eq!(import(&project, "junit.xml --exit-status 1")["recorded"]["failed"], 1);
}

#[test]
fn no_later_file_mends_a_failure_and_no_tests_are_no_pass() {
    let project = Project::new();
    project.write("1.xml", "<testsuite><testcase name='a'><failure/></testcase></testsuite>");
    project.write("2.xml", "<testsuite><testcase name='a'/></testsuite>");
    project.write("none.xml", "<testsuites tests='0'/>");
    assert_eq!(outcome(&import(&project, "1.xml 2.xml"), "a"), "failed");
    assert_eq!(import(&project, "none.xml")["summary"]["exitstatus"], 1);
    assert_eq!(import(&project, "none.xml 2.xml")["summary"]["exitstatus"], 0);
}

#[test]
fn the_stores_folder_ignores_itself_even_if_it_was_there() {
    for was_there in [false, true] {
        let project = Project::new();
        let git = |arguments: &[&str]| {
            let output = Command::new("git").args(arguments).current_dir(project.path("")).output();
            Run::from(output.unwrap()).exits(0).stdout
        };
        git(&["init", "-q"]);
        if was_there {
            std::fs::create_dir(project.path(".casewise")).unwrap();
            project.write(".casewise/runs.jsonl", include_str!("run-1.jsonl"));
        }
        project.write("a.xml", "<testsuite><testcase name='a'/></testsuite>");
        import(&project, "a.xml");
        assert_eq!(git(&["ls-files", "--others", "--exclude-standard"]), "a.xml\nage.json\n");
    }
}
