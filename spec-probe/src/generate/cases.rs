//! Turns the core's cases for a tool's input schema into cases of a suite file.

use casewise::error::wording::counted;
use casewise::{Diagnostic, Error, Options};
use serde_json::{Value, json};

use super::secrecy::reveals;
use crate::connection::Secrets;
use crate::suite::MAX_CASE_BYTES;
use crate::tool_spec::{exactly, tool_spec};

/// Few enough names for one case to stay within its size.
const NAMES_IN_A_LISTING: usize = 100;

/// Without these, a tool that is gone would still "reject" all of its invalid cases.
pub(super) fn listings(tools: &[String]) -> Vec<Value> {
    let listing = |(index, tools): (usize, &[String])| {
        let exists = |tool| json!({ "type": "toolExists", "tool": tool });
        json!({
            "id": format!("tools_are_listed_{}", index + 1),
            "name": "the tools are listed",
            "operation": { "type": "listTools" },
            "assertions": tools.iter().map(exists).collect::<Value>(),
        })
    };
    tools.chunks(NAMES_IN_A_LISTING).enumerate().map(listing).collect()
}

/// The cases of one tool, or why it has none.
pub(super) fn of(
    tool: &str,
    schema: &Value,
    options: &Options,
    secrets: &Secrets,
    warn: &mut impl FnMut(String),
) -> Result<Vec<Value>, String> {
    if !schema.is_object() || schema.get("type").is_some_and(|kind| kind != "object") {
        return Err("its input schema does not describe an object".into());
    }
    let suite = tool_spec(tool, schema).and_then(|spec| spec.generate(options)).map_err(reasons)?;
    suite.warnings().iter().for_each(|warning| warn(warning.message().into()));

    let (mut cases, mut inexact, mut too_large, mut secret) = (Vec::new(), 0, 0, 0);
    for each in suite.cases() {
        let Some(input) = exactly(each.inputs()) else {
            inexact += 1;
            continue;
        };
        match case(tool, each.id(), each.reason(), input, each.is_valid()) {
            case if case.to_string().len() > MAX_CASE_BYTES => too_large += 1,
            case if reveals(&case, secrets) => secret += 1,
            case => cases.push(case),
        }
    }
    let limit = format!("over the size limit of {} KiB", MAX_CASE_BYTES >> 10);
    let left_out = [
        (too_large, limit.as_str()),
        (inexact, "with a number that 64 bits cannot hold"),
        (secret, "with a secret that the server was given"),
    ];
    for (count, reason) in left_out {
        if count > 0 {
            warn(format!("left out {} {reason}", counted(count, "case")));
        }
    }
    if cases.is_empty() { Err("none of its cases fits in a suite".into()) } else { Ok(cases) }
}

fn case(tool: &str, id: &str, reason: &str, input: Value, is_valid: bool) -> Value {
    let (verb, assertion) =
        if is_valid { ("accepts", "accepted") } else { ("rejects", "rejected") };
    json!({
        "id": format!("{tool}/{id}"),
        "name": format!("{tool} {verb}: {reason}"),
        "operation": { "type": "callTool", "tool": tool, "input": input },
        "assertions": [{ "type": assertion }],
    })
}

fn reasons(error: Error) -> String {
    let mistakes = error.diagnostics().iter().filter(|each| each.is_error());
    mistakes.map(Diagnostic::message).collect::<Vec<_>>().join("; ")
}
