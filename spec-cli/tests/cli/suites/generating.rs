//! Which tools and cases `casewise server suite` takes, and how it treats the file.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use super::{assert_has, cases, command, edit, run, suite_of};
use crate::project::{Project, Run};
use crate::shared_data::shared;

fn tool(name: &str, is_read_only: bool, properties: Value) -> Value {
    let schema = json!({ "type": "object", "properties": properties });
    json!({ "name": name, "inputSchema": schema, "annotations": { "readOnlyHint": is_read_only } })
}

fn offering(tools: Value) -> Project {
    let project = Project::new();
    project.write("tools.json", tools.to_string());
    project
}

fn library() -> Project {
    let size = json!({ "size": { "type": "integer", "minimum": 1, "maximum": 9 } });
    offering(json!([
        tool("search", true, size.clone()),
        tool("erase", false, size),
        tool("ping", true, json!({}))
    ]))
}

fn tools_of(suite: &Value) -> Vec<&str> {
    let tools = cases(suite).iter().filter_map(|case| case["operation"]["tool"].as_str());
    tools.collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn read_only_tools_are_the_default_and_none_is_called() {
    let project = library();
    let generated = run(&project, "server suite", "puppet").exits(0);
    insta::assert_snapshot!(generated.stdout + &generated.stderr);
    assert!(!project.path("calls").exists());
}

#[test]
fn flags_select_tools_and_a_misspelt_name_is_an_error() {
    let project = library();
    let generate = |flags| run(&project, &format!("server suite {flags}"), "puppet");
    assert_eq!(tools_of(&generate("--tool erase").exits(0).json()), ["erase"]);
    assert_eq!(
        tools_of(&generate("--all-tools --skip-tool ping").exits(0).json()),
        ["erase", "search"]
    );
    assert_has(&generate("--tool serch").refusal(), &["no tool `serch`", "search"]);
    assert_has(&generate("--all-tools --skip-tool erse").refusal(), &["no tool `erse`", "erase"]);
    assert_has(
        &generate("--skip-tool ping --skip-tool search").refusal(),
        &["read-only: erase", "--all-tools"],
    );
}

#[test]
fn the_same_tools_give_the_same_bytes_in_any_order() {
    let project = library();
    let first = run(&project, "server suite --all-tools", "puppet").exits(0).stdout;
    let mut tools: Vec<Value> = serde_json::from_str(&project.read("tools.json")).unwrap();
    tools.reverse();
    assert_eq!(run(&offering(tools.into()), "server suite --all-tools", "puppet").stdout, first);
}

#[test]
fn an_edited_file_is_replaced_only_by_force() {
    let project = library();
    let generate = |flags| run(&project, &format!("server suite -o s.json {flags}"), "puppet");
    generate("").exits(0);
    edit(&project, |_| {});
    generate("--all-tools").exits(0);
    edit(&project, |suite| suite["cases"][1]["operation"]["input"]["size"] = 4.into());
    let edited = project.read("s.json");
    assert_has(&generate("").refusal(), &["was edited since", "--force"]);
    assert_eq!(project.read("s.json"), edited);
    generate("--force").exits(0);
    assert_eq!(tools_of(&suite_of(&project)), ["ping", "search"]);
    run(&project, "server suite -o age.json", "puppet").refusal();
}

#[test]
fn what_cannot_be_in_a_suite_is_named_and_the_rest_is_written() {
    let mut far = tool("far", true, json!({}));
    far["outputSchema"] = json!({ "$ref": "other.json" });
    let key = "sk-live-0123456789";
    let project = offering(json!([
        tool("broken", true, json!({ "n": { "$ref": "#/nowhere" } })),
        tool("long", true, json!({ "s": { "type": "string", "maxLength": 100_000 } })),
        tool(
            "wide",
            true,
            json!({ "n": { "type": "integer", "minimum": i64::MIN, "maximum": 0 } })
        ),
        tool(
            "keyed",
            true,
            json!({ "k": { "type": "string", "default": key }, "e": { "enum": ["a", key] } })
        ),
        far,
    ]));
    let mut command = command(&project, "server suite -o s.json --env KEY", "puppet");
    let stderr = Run::from(command.env("KEY", key).output().unwrap()).exits(0).stderr;
    let warnings = [
        "broken: the tool is left out",
        "long: left out 3 cases over the size limit",
        "with a number that 64 bits cannot hold",
        "with a secret",
        "far: its output is not checked",
    ];
    assert_has(&stderr, &warnings);
    assert_eq!(tools_of(&suite_of(&project)), ["far", "keyed", "long", "wide"]);
    assert!(!(project.read("s.json") + &stderr).contains("0123456789"));
    assert_eq!(run(&project, "test s.json --json", "puppet").json()["summary"]["notRun"], 0);
}

#[test]
fn each_label_agrees_with_another_validator_on_published_schemas() {
    let Some(folder) = shared("compat/tool-schemas/github") else { return };
    let read = |entry: std::io::Result<fs::DirEntry>| {
        serde_json::from_slice::<Value>(&fs::read(entry.unwrap().path()).unwrap()).unwrap()
    };
    let tools: Vec<_> = fs::read_dir(folder).unwrap().map(read).collect();
    let suite = run(&offering(json!(tools)), "server suite --all-tools --strength 1", "puppet")
        .exits(0)
        .json();
    assert_eq!(tools_of(&suite).len(), tools.len());
    for tool in &tools {
        let schema = jsonschema::options()
            .should_validate_formats(true)
            .build(&tool["inputSchema"])
            .unwrap();
        for case in cases(&suite).iter().filter(|case| case["operation"]["tool"] == tool["name"]) {
            let is_valid = schema.is_valid(&case["operation"]["input"]);
            assert_eq!(case["assertions"][0]["type"] == "accepted", is_valid, "{case}");
        }
    }
}
