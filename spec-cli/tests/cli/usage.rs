//! Help, and the messages for bad arguments and bad input.

use insta::assert_snapshot;

use crate::project::{AGE, Project};

/// What each command line prints, under the line itself.
fn transcript(lines: &[&str], show: impl Fn(&Project, &str) -> String) -> String {
    let project = Project::new();
    let shown = lines.iter().map(|line| format!("$ casewise {line}\n{}", show(&project, line)));
    let text = shown.collect::<Vec<_>>().join("\n");
    assert_eq!(project.names(), ["age.json"]);
    text
}

#[test]
fn no_arguments_show_the_commands() {
    let project = Project::new();
    let help = project.run("--help").exits(0).stdout;
    assert_eq!(project.run("").refusal(), help);
    assert!(help.contains("  Write the tests") && help.contains("Exit codes: 0 fine"));
}

#[test]
fn the_version_is_the_crates() {
    let version = Project::new().run("--version").exits(0).stdout;
    assert_eq!(version, format!("casewise {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn bad_arguments_say_what_to_do() {
    let lines = [
        "generate",
        "generate age.json -f pytests",
        "generate age.json --strength 7",
        "generate age.json --negatives some",
        "generate age.json --effort hard",
        "generate age.json --seconds -1",
        "generate age.json --seconds NaN",
        "generate age.json --seconds 1e300",
        "generate age.json --threads 0",
        "generate age.json --target checkAge",
        "generate age.json -o cases.xlsx",
        "generate age.json -o tests/",
        "generate age.json -o .",
        "generate age.json --check",
        "generate - --extend -",
        "audit - -",
        "mcp --tools everything",
    ];
    assert_snapshot!(transcript(&lines, |project, line| project.run(line).refusal()));
}

#[test]
fn a_missing_file_is_named() {
    for line in ["generate no.json", "convert no.json", "audit age.json no.json"] {
        let message = Project::new().run(line).refusal();
        assert!(message.starts_with("error: cannot read no.json"), "{message}");
    }
}

#[test]
fn a_file_of_the_wrong_kind_is_called_what_it_is() {
    let project = Project::new();
    project.run("generate age.json -o test_age.py --lock").exits(0);
    project.write("spec.json", project.run("convert age.json").stdout);
    project.write("suite.json", r#"{"schemaVersion": 1, "cases": []}"#);
    for (line, verdict) in [
        ("generate test_age.py", "is source code, not a spec"),
        ("generate age.json.lock", "is a lock or a list of cases"),
        ("runs report spec.json", "is neither JUnit XML nor a recorded run"),
        ("generate suite.json", "is a suite for an MCP server"),
        ("generate http://localhost/openapi.json", "save it to a file"),
        ("pict /o:2 age.json", "put the model first"),
    ] {
        let message = project.run(line).refusal();
        assert!(message.contains(verdict) && message.matches("error:").count() == 1, "{message}");
    }
}

#[test]
fn arithmetic_under_returns_is_doubted() {
    for (text, is_doubted) in [("age * 2", true), ("age", false), ("n/a", false), ("1+1", false)] {
        let spec = AGE.replacen('{', &format!(r#"{{"outcomes": [{{"returns": "{text}"}}],"#), 1);
        let stderr = Project::new().pipe(spec, "generate -").exits(0).stderr;
        assert_eq!(stderr.contains("write `formula`"), is_doubted, "{stderr}");
    }
}

#[test]
fn a_bad_spec_shows_every_mistake_in_its_place() {
    let project = Project::new();
    let spec = r#"{
  "name": "Bad",
  "columns": [
    {"name": "age", "values": {"min": 9, "max": 3}},
    {"name": "role", "values": ["admin"], "optinal": true}
  ]
}"#;
    project.write("bad.json", spec);
    let message = project.run("generate bad.json").refusal();
    assert_eq!(project.run("convert bad.json").refusal(), message);
    assert_snapshot!(message);
}
