//! `casewise explain` and `explain-failures`, on the results of real test runners.

use insta::assert_snapshot;
use serde_json::json;

use super::imports::{javascript_project, run_runner};
use super::pytest::Pytest;
use crate::mcp::Session;
use crate::project::Project;

const FEE: &str = r#"{
  "name": "Fee",
  "columns": [
    { "name": "zone", "values": ["home", "eu", "<b>world</b>"] },
    { "name": "size", "values": ["small", "medium", "large"] },
    { "name": "pay", "values": ["card", "cash", "invoice"] },
    { "name": "express", "type": "boolean" },
    { "name": "signed", "type": "boolean" }
  ],
  "constraints": ["if pay == 'cash' then zone == 'home'"]
}"#;

const PYTHON: &str = r#"
def fee(zone, size, pay, express, signed):
    if zone == "eu" and size == "large":
        raise KeyError("<img src=x onerror=alert(1)>")
    return 1
"#;

const TYPESCRIPT: &str = r#"
export function fee({ zone, size }: Record<string, unknown>) {
  if (zone === "eu" && size === "large") throw new Error("no <rate>");
  return 1;
}"#;

/// A project whose tests have failed for one pair of values, in `junit.xml` and in the store.
pub fn failed_run(options: &str) -> Pytest {
    let pytest = Pytest::new("");
    pytest.0.write("fee.json", FEE);
    pytest.0.write("fee.py", PYTHON);
    run_again(&pytest, options);
    pytest
}

fn run_again(pytest: &Pytest, options: &str) {
    pytest.0.run(&format!("generate fee.json -o test_fee.py {options}")).exits(0);
    pytest.run("--mcp --junitxml=junit.xml").exits(1);
}

#[test]
fn a_follow_up_settles_what_the_first_results_cannot() {
    let pytest = failed_run("");
    let project = &pytest.0;
    let first = project.run("explain fee.json junit.xml --follow-up more.csv").exits(0);
    assert!(first.stdout.contains("cannot tell the candidates apart"), "{}", first.stdout);
    assert!(first.stdout.contains("zone = eu and size = large; no passing case has both"));
    assert!(
        first.stderr.contains("`--lock` to keep their cases, and then with `--extend more.csv"),
        "{}",
        first.stderr
    );
    assert_eq!(project.run("explain fee.json").exits(0).stdout, first.stdout);
    assert_eq!(project.run("explain fee.json .casewise/runs.jsonl").exits(0).stdout, first.stdout);

    run_again(&pytest, "--extend more.csv");
    assert!(project.run("explain fee.json").refusal().contains("no case of Fee has the id"));
    let report = project.run("explain fee.json --cases more.csv --json").exits(0).json();
    assert_eq!(report["ambiguous"], false);
    let [cause] = &report["causes"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(cause["inputs"], json!({ "zone": "eu", "size": "large" }));
    assert_eq!(cause["failed"], report["failed"]);

    let before = project.read("more.csv");
    let lines = [
        "junit.xml --cases more.csv --follow-up ./more.csv",
        "junit.xml --cases more.csv --follow-up fee.json",
        "junit.xml --cases more.csv --follow-up test_fee.py",
        "junit.xml --tests test_other.py",
        "fee.py",
    ];
    let refusal = |line| project.run(&format!("explain fee.json {line}")).exits(2).stderr;
    assert_snapshot!(lines.map(refusal).join("\n"));
    assert_eq!((project.read("more.csv"), project.read("fee.json")), (before, FEE.into()));
}

#[test]
fn the_tests_of_another_spec_are_left_out() {
    let pytest = failed_run("");
    let project = &pytest.0;
    let alone = project.run("explain fee.json").exits(0);
    assert!(alone.stderr.starts_with("From the last recorded run, which ended at 2"));
    project.write("age.py", "def age(age): ...");
    project.run("generate age.json -o test_age.py").exits(0);
    pytest.run("--mcp").exits(1);
    let beside = project.run("explain fee.json").exits(0);
    assert_eq!(beside.stdout, alone.stdout);
    assert!(
        beside.stderr.contains("(and 1 more) failed, but is a case of another"),
        "{}",
        beside.stderr
    );
    assert!(project.run("explain age.json").stdout.starts_with("Age: 2 of 7 cases failed"));
}

#[test]
fn files_say_whose_tests_they_hold_whatever_they_are_called() {
    let pytest = Pytest::new("");
    let project = &pytest.0;
    project.write("fee.py", format!("{PYTHON}\ndef toll(**inputs): pass\n"));
    project.write("fee.json", FEE);
    project.write("toll.json", FEE.replace("Fee", "Toll"));
    project.run("generate fee.json -o test_toll.py").exits(0);
    project.run("generate toll.json -o test_fee.py --target fee:toll").exits(0);
    project.run("generate fee.json -o test_mended.py --target fee:toll").exits(0);
    pytest.run("--mcp --junitxml=junit.xml").exits(1);
    for results in ["", "junit.xml"] {
        let toll = project.run(&format!("explain toll.json {results} --json")).exits(0).json();
        assert_eq!((&toll["failed"], &toll["groups"]), (&json!(0), &json!(null)));
        let fee = project.run(&format!("explain fee.json {results}")).exits(0).stdout;
        assert!(fee.starts_with("Fee, in test_mended.py: 0 of "), "{fee}");
        assert!(fee.contains("\n\nFee, in test_toll.py: 1 of "), "{fee}");
    }
    let page = project.run("runs report --spec fee.json").exits(0).stdout;
    assert_eq!(page.matches("<h2>Pairs of valid values, in test_").count(), 2);
    let mut session = Session::start(project, "mcp --tools runs");
    let call = json!({ "name": "explain-failures", "arguments": { "path": "toll.json" } });
    let reply = session.ask("tools/call", call);
    assert!(reply["content"][0]["text"].as_str().unwrap().starts_with("Toll: 0 of "), "{reply}");
}

#[test]
fn a_test_that_fails_only_once_is_kept_as_failed_and_blames_no_value() {
    let pytest = Pytest::new("");
    let project = &pytest.0;
    let subject = "calls = []\ndef fee(**inputs):\n calls.append(1)\n assert len(calls) > 1\n";
    project.write("fee.py", subject);
    project.write("fee.json", FEE);
    project.run("generate fee.json -o test_fee.py").exits(0);
    pytest.run("--mcp --junitxml=junit.xml --keep-duplicates test_fee.py test_fee.py").exits(1);
    assert!(project.run("runs show --failed").stdout.contains("It also passed in this run."));
    for results in ["", "junit.xml"] {
        let report = project.run(&format!("explain fee.json {results} --json")).exits(0).json();
        assert_eq!((&report["causes"], report["flaky"].as_array().unwrap().len()), (&json!([]), 1));
    }
}

#[test]
fn an_assistant_gets_the_causes_from_the_lock_and_can_extend_the_suite() {
    let pytest = failed_run("--seed 7 --lock");
    let mut session = Session::start(&pytest.0, "mcp --tools generator,runs");
    let mut call = |name: &str, arguments| {
        let result = session.ask("tools/call", json!({ "name": name, "arguments": arguments }));
        assert_ne!(result["isError"], true, "{result}");
        result["content"].clone()
    };
    let first = call("explain-failures", json!({ "path": "fee.json", "follow_up": "more.json" }));
    assert!(first[1]["text"].as_str().unwrap().contains(r#""ambiguous": true"#), "{first}");
    call(
        "generate-test-code",
        json!({ "path": "fee.json", "extend": "more.json", "output": "test_fee.py", "lock": true }),
    );
    pytest.0.run("generate fee.json -o test_fee.py --check").exits(0);
    pytest.run("--junitxml=junit.xml").exits(1);
    let arguments = json!({ "path": "fee.json", "results": "junit.xml", "cases": "more.json" });
    let second = call("explain-failures", arguments);
    assert!(
        second[0]["text"]
            .as_str()
            .unwrap()
            .ends_with("failures have zone = eu and size = large; no passing case has both"),
        "{second}"
    );
}

fn import_and_explain(runner: &str, arguments: &str) {
    let project = javascript_project();
    project.write("fee.json", FEE);
    project.write("fee.ts", TYPESCRIPT);
    let generate = format!("generate fee.json -f {runner} -o fee.test.ts --strength 3 --lock");
    project.run(&generate).exits(0);
    // The same cases, for a function that fails them all.
    project.write("toll.json", FEE.replace("Fee", "Toll"));
    project.write("toll.ts", "export function toll() { throw new Error('shut'); }");
    project
        .run(&generate.replace("fee.json", "toll.json").replace("fee.test", "fee_2.test"))
        .exits(0);
    run_runner(&project, runner, arguments).exits(1);

    project.run("runs import junit.xml").exits(0);
    assert!(project.run("runs show --failed").stdout.contains("no <rate>"));
    let report = project.run("explain fee.json --json").exits(0).json();
    assert_eq!(report["causes"][0]["inputs"], json!({ "zone": "eu", "size": "large" }));
}

#[test]
fn vitest_results_are_explained() {
    import_and_explain("vitest", "run --reporter=junit --outputFile=junit.xml");
}

#[test]
fn jest_results_are_explained() {
    import_and_explain("jest", "--runInBand");
}

#[test]
fn a_retried_failure_of_nextest_is_one_result() {
    let project = Project::new();
    project.write("junit.xml", include_str!("nextest.xml"));
    project.run("runs import junit.xml").exits(0);
    let tests = project.run("runs show --json").json()["tests"].take();
    assert_eq!(
        tests[0],
        json!({ "nodeid": "shop::fees::adds", "outcome": "passed", "duration": 0.023 })
    );
    assert_eq!(tests[1]["error"].as_str().unwrap().matches(r#"left: "<a>""#).count(), 1);
    assert_eq!(tests.as_array().unwrap().len(), 2);
}
