//! Snapshots and references, on the command line and through MCP.

use serde_json::json;

use crate::mcp::Session;
use crate::project::{Project, assert_has};

fn write_spec(project: &Project, weights: [u8; 2]) {
    let spec = json!({
        "name": "Fee",
        "columns": [{ "name": "weight", "values": weights }, { "name": "zone", "values": ["home", "eu"] }],
        "outcomes": [{ "snapshot": true }],
    });
    project.write("fee.json", spec.to_string());
}

/// The ids of a pytest file's cases.
fn ids(tests: &str) -> Vec<&str> {
    tests.lines().filter_map(|line| line.strip_prefix("    (\"")?.split('"').next()).collect()
}

/// A project whose weights were 1 and 2 when its snapshots were recorded, and are now 1 and 3.
fn changed_project() -> Project {
    let project = Project::new();
    write_spec(&project, [1, 2]);
    let summary = project.run("generate fee.json -o test_fee.py").exits(0).stderr;
    assert_has(&summary, &["4 of 4 results checked", "not what it should do"]);
    let tests = project.read("test_fee.py");
    let keys = ids(&tests).into_iter().map(|id| format!("# name: test_as_recorded[{id}]\n"));
    std::fs::create_dir(project.path("__snapshots__")).unwrap();
    project.write("__snapshots__/test_fee.ambr", keys.collect::<String>());
    project.run("generate fee.json -o test_fee.py --check").exits(0);
    write_spec(&project, [1, 3]);
    project
}

#[test]
fn both_ways_keep_the_recorded_cases_and_a_check_agrees() {
    let (by_flags, by_tool) = (changed_project(), changed_project());
    by_flags.run("generate fee.json -o test_fee.py --check").exits(1);
    by_flags.run("generate fee.json -o test_fee.py").exits(0);
    by_flags.run("generate fee.json -o test_fee.py --check").exits(0);
    let arguments = json!({ "path": "fee.json", "output": "test_fee.py" });
    Session::new(&by_tool).call("generate-test-code", arguments);

    let tests = by_flags.read("test_fee.py");
    assert_eq!(tests, by_tool.read("test_fee.py"));
    assert_eq!(ids(&tests).len(), 6);
    assert_eq!(ids(&tests).iter().filter(|id| id.starts_with("weight_2_")).count(), 2);
}

#[test]
fn explain_knows_the_kept_cases() {
    let project = changed_project();
    project.run("generate fee.json -o test_fee.py").exits(0);
    let tests = project.read("test_fee.py");
    let results = ids(&tests).into_iter().map(|id| {
        let failure = if id.contains("zone_eu") { "<failure/>" } else { "" };
        format!(
            r#"<testcase classname="test_fee" name="test_as_recorded[{id}]">{failure}</testcase>"#
        )
    });
    let report = format!(r#"<testsuite name="pytest">{}</testsuite>"#, results.collect::<String>());
    project.write("junit.xml", report);
    let explanation = project.run("explain fee.json junit.xml").exits(0).stdout;
    assert_has(&explanation, &["3 failures have zone = eu"]);
}

#[test]
fn a_reference_takes_the_place_of_the_snapshots() {
    let project = Project::new();
    write_spec(&project, [1, 2]);
    let run =
        project.run("generate fee.json -f pytest --target shop:fee --reference old:fee").exits(0);
    assert_has(&run.stdout, &["from old import fee as reference", "def test_agrees("]);
    assert_has(&run.stderr, &["4 of 4 results checked, 4 against the reference"]);
    assert!(!run.stdout.contains("test_as_recorded") && !run.stderr.contains("warning"));

    let arguments = json!({ "path": "fee.json", "format": "pytest", "target": "shop:fee", "reference": "old:fee" });
    let reply = Session::new(&project).call("generate-test-code", arguments);
    assert_eq!(reply["content"][0]["text"], run.stdout);

    for (reference, text) in [("old", "is not MODULE:FUNCTION"), ("fee:fee", "the subject itself")]
    {
        let refusal =
            project.run(&format!("generate fee.json -f pytest --reference {reference}")).refusal();
        assert_has(&refusal, &[text]);
    }
}
