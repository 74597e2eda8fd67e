//! The input schemas of real MCP tools.

use std::fs;

use serde_json::Value;

use crate::shared_data::shared;
use crate::{assert_is_right, cases, generate};

#[test]
fn every_real_tool_is_served_with_right_labels() {
    let Some(folder) = shared("compat/tool-schemas") else { return };
    let files = [folder.join("github"), folder]
        .into_iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut served = 0;
    for path in files.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let file: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        for tool in file["tools"].as_array().map_or(std::slice::from_ref(&file), Vec::as_slice) {
            let (schema, suite) = (&tool["inputSchema"], generate(tool).unwrap());
            assert_eq!(suite.name(), tool["name"]);
            assert!(suite.warnings().is_empty(), "{}", suite.warnings()[0]);
            assert_is_right(schema, &suite);
            let has_inputs = schema["properties"].as_object().is_some_and(|all| !all.is_empty());
            let has = |wanted| cases(&suite).iter().any(|&(_, is_valid)| is_valid == wanted);
            assert!(has(true) && has(false) == has_inputs, "{}", suite.name());
            served += 1;
        }
    }
    assert_eq!(served, 89);
}
