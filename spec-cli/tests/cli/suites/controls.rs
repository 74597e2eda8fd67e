//! A refusal counts only beside a control that is accepted.

use serde_json::{Value, json};

use super::{
    assert_has, cases, refusal, replying, run, suite_of, text, verdict, verdicts, with_cases,
};
use crate::project::Project;

fn controlled(result: Value, assertion: &str, control: Value) -> Value {
    let mut case = replying(result, json!({ "type": assertion }));
    case["control"] = json!({ "input": { "result": control } });
    case
}

#[test]
fn an_invalid_case_gets_its_verdict_from_the_table() {
    let thrown = refusal("TypeError: word.toUpperCase is not a function");
    let project = with_cases([
        controlled(text("fine"), "rejected", text("fine")),
        controlled(thrown.clone(), "rejected", text("fine")),
        controlled(refusal("too long"), "rejected", text("fine")),
        controlled(refusal("too long"), "rejected", refusal("closed")),
        controlled(refusal("order not found"), "rejected", text("fine")),
        controlled(refusal("too long"), "rejected", thrown),
    ]);
    let report = run(&project, "test s.json --json --junit j.xml", "puppet").exits(1).json();
    let (threw, skipped) = ("SERVER_EXCEPTION", "INCONCLUSIVE");
    assert_eq!(
        verdicts(&report),
        ["INVALID_INPUT_ACCEPTED", threw, "passed", skipped, skipped, threw]
    );
    assert_has(&project.read("j.xml"), &["skipped=\"2\"", "<skipped message=\"its control is"]);
    let output = run(&project, "test s.json", "puppet").stdout;
    assert!(output.starts_with("FAILED case 1 "), "{output}");
}

#[test]
fn a_tool_that_accepts_nothing_fails_once_and_gets_no_call_that_is_not_listed() {
    let project = Project::new();
    run(&project, "server suite --tool show -o s.json", "members").exits(0);
    let output = run(&project, "test s.json", "members").exits(1).stdout;
    assert_eq!(output.matches("FAILED").count(), 1, "{output}");
    assert_has(
        &output,
        &["no call of `show` was accepted", "kein Mitglied", "--example", " 1 passed"],
    );
    let suite = suite_of(&project);
    let inputs = cases(&suite).iter().flat_map(|it| [&it["operation"], &it["control"]]);
    let listed: Vec<_> = inputs.map(|call| json!(["show", call["input"]]).to_string()).collect();
    assert!(project.read("calls").lines().all(|call| listed.iter().any(|it| it == call)));
}

#[test]
fn a_planted_fault_is_found_among_unique_values_ids_and_deletion() {
    for (server, wrong) in [("members", vec![]), ("members faulty", vec![17, 121])] {
        let project = Project::new();
        run(&project, "server suite --all-tools --example id=m1 -o s.json", server).exits(0);
        let report = run(&project, "test s.json --json", server).json();
        let failed = cases(&report).iter().filter(|case| case["status"] == "failed");
        let ages: Vec<_> = failed.map(|it| &it["spec"]["operation"]["input"]["age"]).collect();
        assert_eq!(json!(ages), json!(wrong));
        let mut joins =
            cases(&report).iter().filter(|it| it["spec"]["operation"]["tool"] == "join");
        assert!(joins.all(|case| verdict(case) != "INCONCLUSIVE"), "{report:#}");
    }
}

#[test]
fn an_example_may_be_for_one_tool_and_a_misspelt_one_is_an_error() {
    let project = Project::new();
    let generate = |flags| run(&project, &format!("server suite --all-tools {flags}"), "members");
    let suite = generate("--example id=m1 --example expel.id=m2").exits(0).json();
    let control = |tool: &str| {
        let case = cases(&suite).iter().find(|case| case["operation"]["tool"] == tool);
        case.unwrap()["control"].clone()
    };
    assert_eq!(control("show"), json!({ "input": { "id": "m1" } }));
    assert_eq!(control("expel"), json!({ "input": { "id": "m2" } }));
    assert_has(&generate("--example emial=a@b.c").refusal(), &["`emial`", "email"]);
}

/// The file is never written again: every later version must still run it, and know it as unedited.
#[test]
fn a_suite_of_version_2_still_works() {
    let project = Project::new();
    project.write("s.json", include_str!("fixtures/version-2.suite.json"));
    let summary = &run(&project, "test s.json --json", "members").exits(0).json()["summary"];
    assert_eq!(summary["passed"], summary["total"]);
    run(&project, "server suite -o s.json", "members").exits(0);
}
