//! The flags and the MCP tools, which programs rely on. A snapshot may gain lines, and lose none.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::mcp::Session;
use crate::project::Project;

/// The help of a command, and then of each command under it.
fn helps(project: &Project, command: &str) -> Vec<(String, String)> {
    let help = project.run(&format!("{command} -h")).exits(0).stdout;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let inner = names.filter(|&name| name != "help");
    let inner: Vec<_> =
        inner.flat_map(|name| helps(project, &format!("{command} {name}"))).collect();
    [(format!("casewise{command}"), help)].into_iter().chain(inner).collect()
}

#[test]
fn every_command_keeps_its_flags_and_shows_an_example() {
    let mut transcript = String::new();
    for (command, help) in helps(&Project::new(), "") {
        assert!(help.contains("Example"), "{help}");
        transcript += &format!("$ {command} -h\n{help}\n");
    }
    assert_snapshot!("flags", transcript);
}

/// Wording may change, so it is left out.
fn without_descriptions(schema: &mut Value) {
    match schema {
        Value::Object(entries) => {
            entries.retain(|key, value| key != "description" || !value.is_string());
            entries.values_mut().for_each(without_descriptions);
        }
        Value::Array(items) => items.iter_mut().for_each(without_descriptions),
        _ => {}
    }
}

#[test]
fn every_tool_keeps_its_arguments() {
    let project = Project::new();
    let mut lines = Vec::new();
    for set in ["generator", "servers", "runs", "web"] {
        let mut session = Session::start(&project, &format!("mcp --tools {set}"));
        let mut tools = session.ask("tools/list", json!({}))["tools"].take();
        without_descriptions(&mut tools);
        for tool in tools.as_array().unwrap() {
            let schema = &tool["inputSchema"];
            assert!(jsonschema::meta::is_valid(schema), "{schema}");
            lines.push(format!("{set} {} requires {}", tool["name"], schema["required"]));
            let arguments = schema["properties"].as_object().unwrap();
            lines.extend(arguments.iter().map(|(name, schema)| format!("  {name}: {schema}")));
        }
    }
    assert_snapshot!("tools", lines.join("\n"));
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_flags_and_values() {
    let project = Project::new();
    project.write("completions", project.run("completions bash").exits(0).stdout);
    let script = r#"source completions
        offer() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _casewise "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"; }
        offer casewise exp; offer casewise generate --str
        offer casewise generate age.json --effort ''; offer casewise runs r"#;
    let mut bash = std::process::Command::new("bash");
    let output = bash.args(["-c", script]).current_dir(project.path("")).output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "explain\n--strength\nfast normal max\nreport\n"
    );
}
