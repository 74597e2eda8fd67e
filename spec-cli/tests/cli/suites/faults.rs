//! A generated suite finds the shop's ten planted faults in one run, and none in its twin.

use serde_json::Value;

use super::{assert_has, cases, edit, run, verdict};
use crate::project::Project;

fn generated() -> Project {
    let project = Project::new();
    run(&project, "server suite --all-tools --example order.id=A7 -o s.json", "shop").exits(0);
    project
}

type Trigger = fn(&Value) -> bool;

const FAULTS: [(&str, Trigger, &str); 10] = [
    ("search", |it| it["size"] == 51, "INVALID_INPUT_ACCEPTED"),
    ("search", |it| it["sort"] != "price" && it["sort"] != "name", "INVALID_INPUT_ACCEPTED"),
    ("reserve", |it| it["quantity"] == 99, "VALID_INPUT_REFUSED"),
    ("reserve", |it| it["note"].as_str().unwrap().len() == 1, "INVALID_INPUT_ACCEPTED"),
    ("tag", |it| it["labels"].as_array().unwrap().len() == 5, "VALID_INPUT_REFUSED"),
    ("ship", |it| it["zone"] == "home" && it["speed"] == "fast", "OPERATION_FAILED"),
    ("ship", |it| it["zone"] == "world" && it["insured"] == true, "CASE_TIMEOUT"),
    ("invoice", |it| it["format"] == "csv" && it["signed"] == true, "VALID_INPUT_REFUSED"),
    ("price", |it| it["percent"] == 0, "VALID_INPUT_REFUSED"),
    ("price", |it| it["currency"] == "JPY", "OUTPUT_SCHEMA_MISMATCH"),
];

#[test]
fn all_ten_are_found_and_nothing_else() {
    let project = generated();
    // Only the cases that will hang get less time, so that a slow machine fails no other.
    edit(&project, |suite| {
        let (_, hangs, _) = FAULTS[6];
        for case in suite["cases"].as_array_mut().unwrap() {
            if case["assertions"][0]["type"] == "accepted" && hangs(&case["operation"]["input"]) {
                case["timeoutMs"] = 200.into();
            }
        }
    });
    let report = run(&project, "test s.json --json", "shop").exits(1).json();
    let mut found = [false; 10];
    for case in cases(&report)
        .iter()
        .filter(|case| case["status"] != "passed" && case["status"] != "skipped")
    {
        let operation = &case["spec"]["operation"];
        let fault = FAULTS.iter().position(|(tool, triggers, code)| {
            operation["tool"] == *tool && verdict(case) == *code && triggers(&operation["input"])
        });
        found[fault.unwrap_or_else(|| panic!("no planted fault explains {case:#}"))] = true;
    }
    assert_eq!(found, [true; 10]);
}

#[test]
fn the_correct_twin_passes_though_it_refuses_some_valid_input() {
    let passed = run(&generated(), "test s.json", "shop correct").exits(0);
    assert_has(&passed.stdout, &["skipped as inconclusive:\n  sales: ", "  search: "]);
}

#[test]
fn a_suite_fails_on_a_server_that_has_lost_its_tools() {
    let report = run(&generated(), "test s.json --json", "weather").exits(1).json();
    for case in cases(&report) {
        let expected = match case["spec"]["assertions"][0]["type"].as_str().unwrap() {
            "toolExists" => "TOOL_NOT_FOUND",
            "accepted" if case["spec"]["assertions"][0]["errors"].is_null() => {
                "VALID_INPUT_REFUSED"
            }
            _ => "INCONCLUSIVE",
        };
        assert_eq!(verdict(case), expected);
    }
}

/// The file is never written again: every later version must still run it, and know it as unedited.
#[test]
fn a_suite_of_version_1_still_works() {
    let project = Project::new();
    project.write("s.json", include_str!("fixtures/version-1.suite.json"));
    let report = run(&project, "test s.json --json", "shop correct").exits(0).json();
    assert_eq!(report["summary"]["passed"], 25);
    assert_eq!(run(&project, "test s.json --json", "shop").exits(1).json()["summary"]["failed"], 7);
    run(&project, "server suite --tool tag -o s.json", "shop").exits(0);
}
