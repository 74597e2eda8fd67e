//! The files that `write` keeps and replaces. None of this needs a browser.

use serde_json::json;

use super::{pick, web};
use crate::project::Project;

const SPEC: &str = "generated_tests/pick.spec.json";
const TESTS: &str = "generated_tests/test_pick.py";

fn written() -> Project {
    let project = Project::new();
    project.write("page.json", pick("http://localhost/pick").to_string());
    let run = web(&project, "write page.json --success text=Thanks").exits(0);
    assert_eq!(run.stdout, format!("{TESTS}\n"));
    assert!(run.stderr.contains("SUBMITS THE FORM") && run.stderr.contains(&format!(" {SPEC}: ")));
    project
}

#[test]
fn the_tests_are_the_cases_of_the_spec_and_say_that_they_submit() {
    let project = written();
    let (code, suite) =
        (project.read(TESTS), project.run(&format!("generate {SPEC} -f json")).json());
    let cases = suite["cases"].as_array().unwrap();
    assert_eq!(code.matches("pytest.param(").count(), cases.len());
    assert!(cases.iter().all(|case| code.contains(&format!("id={}", case["id"]))));
    assert!(code.lines().take(5).any(|line| line.contains("SUBMITS THE FORM")));
}

#[test]
fn an_edited_spec_is_used_and_kept_with_the_signs() {
    let project = written();
    let edited = project.read(SPEC).replace("[\"small\"]", "[\"small\", \"large\"]");
    project.write(SPEC, &edited);
    assert!(web(&project, "write page.json").exits(0).stderr.contains("your edited spec"));
    let code = project.read(TESTS);
    assert!(
        code.contains("{\"size\": \"large\"}") && code.contains("SUCCESS = {\"text\": \"Thanks\"}")
    );
    web(&project, "write page.json --force").exits(0);
    assert!(project.read(TESTS).contains("SUCCESS = {}"));
    assert_eq!(project.read(SPEC), edited);

    project.write(SPEC, edited.replace("\"size\"", "\"sise\""));
    let refusal = web(&project, "write page.json").refusal();
    assert!(refusal.contains("`sise` is no field") && refusal.contains("`size`"), "{refusal}");
}

#[test]
fn limits_that_the_tests_do_not_follow_are_named() {
    let project = Project::new();
    let write = |max| {
        let day =
            json!({ "type": "date", "name": "day", "css": "#d", "min": "01.01.2027", "max": max });
        let page = json!({ "url": "http://localhost/pick", "inputs": [day] });
        project.pipe(page.to_string(), "web write -").exits(0).stderr
    };
    let notes = write("2027-06-30");
    assert!(notes.contains("cannot be read: min=\"01.01.2027\" of day."), "{notes}");
    project.write(SPEC, project.read(SPEC).replace("\"optional\": true", "\"optional\": false"));
    assert!(!write("2027-06-30").contains("has changed"));
    let notes = write("2027-12-31");
    assert!(notes.contains("has changed") && notes.contains("\"max\": \"2027-12-31\""), "{notes}");
}

#[test]
fn an_edited_test_file_needs_force() {
    let project = written();
    let code = project.read(TESTS);
    project.write(TESTS, format!("{code}# mine\n"));
    assert!(web(&project, "write page.json").refusal().contains("--force"));
    assert!(project.read(TESTS).ends_with("# mine\n"));
    web(&project, "write page.json --force --success text=Thanks").exits(0);
    assert_eq!(project.read(TESTS), code);
}

#[test]
fn the_small_json_of_another_crawler_is_enough() {
    let project = Project::new();
    let input =
        json!({ "type": "email", "name": "to", "id": null, "label": null, "xpath": "//input" });
    let button = json!({ "text": "Send", "type": "submit", "id": null, "xpath": "//button" });
    let page = json!({ "url": "http://localhost/", "title": "", "inputs": [input], "buttons": [button], "links": null });
    project.pipe(page.to_string(), "web write -").exits(0);
    let code = project.read("generated_tests/test_home.py");
    assert!(
        code.contains("\"to\": {\"locator\": \"xpath=//input\"")
            && code.contains("SUBMIT = \"send\"")
    );
}

#[test]
fn the_warnings_of_the_crawl_are_passed_on() {
    let mut page = pick("http://localhost/pick");
    page["warnings"] = json!(["the browser was sent on to \u{1b}/login"]);
    let notes = Project::new().pipe(page.to_string(), "web write -").exits(0).stderr;
    assert!(notes.ends_with("\nwarning: the browser was sent on to /login\n"), "{notes}");
}

#[test]
fn a_login_in_the_project_is_checked_and_named_so_that_a_clone_finds_it() {
    let project = written();
    project.write("login.json", r#"{"cookies": []}"#);
    web(&project, "write page.json -o qa/web --storage-state login.json").exits(0);
    let code = project.read(&format!("qa/web/{TESTS}"));
    assert!(code.contains("\nSTORAGE_STATE = \"../../../login.json\"\n"));
    let refusal = web(&project, "write page.json --storage-state age.json").refusal();
    assert!(refusal.contains("age.json is not a Playwright storage state"), "{refusal}");
}

#[test]
fn one_of_several_forms_is_chosen() {
    let project = Project::new();
    let input = |name, form| json!({ "type": "text", "name": name, "css": name, "form": form });
    let page = json!({
        "formatVersion": 1, "url": "http://localhost/shop",
        "forms": [{ "id": "search" }, { "label": "Pay now" }],
        "inputs": [input("q", 0), input("card", 1), input("owner", 1)],
    });
    project.write("page.json", page.to_string());
    let largest = web(&project, "write page.json").exits(0);
    assert!(
        largest.stdout.ends_with("test_shop_pay_now.py\n") && largest.stderr.contains("--form")
    );
    for wish in ["1", "search", "#search"] {
        let chosen = web(&project, &format!("write page.json --form {wish}")).exits(0);
        assert!(chosen.stdout.ends_with("test_shop_search.py\n"));
    }
    let refusal = web(&project, "write page.json --form 3").refusal();
    assert!(refusal.contains("1 \"search\" (1 field), 2 \"Pay now\" (2 fields)"), "{refusal}");
}

#[test]
fn a_sign_that_would_let_tests_pass_idly_is_refused() {
    let project = written();
    for (flags, expected) in [
        ("--refusal status=500", "neither a success nor a refusal"),
        ("--success text=", "a sign is empty"),
        ("--success Thanks", "text=Welcome"),
        ("--success text=a --success text=b", "given twice"),
    ] {
        let refusal = web(&project, &format!("write page.json {flags}")).refusal();
        assert!(refusal.contains(expected), "{refusal}");
    }
}
