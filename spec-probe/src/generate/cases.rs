//! Turns the core's cases for a tool's input schema into cases of a suite file.

use casewise::error::wording::counted;
use casewise::live::{Controls, Fresh, Origin, Recipe};
use casewise::{Case, Diagnostic, Error, Options, Spec, Suite};
use serde_json::{Map, Value, json};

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

/// The spec of a tool's input, or why it has none.
pub(super) fn spec(tool: &str, schema: &Value) -> Result<Spec, String> {
    if !schema.is_object() || schema.get("type").is_some_and(|kind| kind != "object") {
        return Err("its input schema does not describe an object".into());
    }
    tool_spec(tool, schema).and_then(Spec::live).map_err(reasons)
}

/// The cases of one tool, or why it has none.
pub(super) fn of(
    tool: &Value,
    spec: &Spec,
    options: &Options,
    secrets: &Secrets,
    warn: &mut impl FnMut(String),
) -> Result<Vec<Value>, String> {
    let suite = spec.generate(options).map_err(reasons)?;
    let writer = CaseWriter {
        tool: tool["name"].as_str().unwrap_or_default(),
        is_read_only: tool["annotations"]["readOnlyHint"] == true,
        suite: &suite,
        controls: Controls::new(&suite),
    };
    suite.warnings().iter().for_each(|warning| warn(warning.message().into()));

    let (mut cases, mut inexact, mut too_large, mut secret) = (Vec::new(), 0, 0, 0);
    for each in suite.cases() {
        let Some(input) = exactly(each.inputs()) else {
            inexact += 1;
            continue;
        };
        match writer.case(each, input) {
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

struct CaseWriter<'a> {
    tool: &'a str,
    is_read_only: bool,
    suite: &'a Suite,
    controls: Controls<'a>,
}

impl CaseWriter<'_> {
    fn case(&self, case: &Case, input: Value) -> Value {
        let (tool, verb) = (self.tool, if case.is_valid() { "accepts" } else { "rejects" });
        let mut written = json!({
            "id": format!("{tool}/{}", case.id()),
            "name": format!("{tool} {verb}: {}", case.reason()),
            "operation": { "type": "callTool", "tool": tool, "input": input },
        });
        self.add_masks(&mut written, case.inputs());
        if let Some(control) = self.controls.of(case)
            && let Some(input) = exactly(&control).filter(Value::is_object)
        {
            written["control"] = json!({ "input": input });
            self.add_masks(&mut written["control"], &control);
        }
        written["assertions"] = match (case.is_valid(), case.may_be_refused()) {
            (false, _) => json!([{ "type": "rejected" }]),
            (true, false) => json!([{ "type": "accepted" }]),
            (true, true) => json!([{ "type": "accepted", "errors": "deliberate" }]),
        };
        written
    }

    /// Adds `fresh` to a case or a control: the texts that a run may replace where they are taken.
    /// What the user gave is never among them, nor is a path, as a new one would lead elsewhere.
    fn add_masks(&self, owner: &mut Value, inputs: &casewise::Value) {
        if self.is_read_only {
            return;
        }
        let mut masks = Map::new();
        for Fresh { path, copies, origin, recipe, .. } in Fresh::of(self.suite, inputs) {
            let value = path.iter().try_fold(inputs, |object, key| object.get(key));
            let is_path =
                value.and_then(|it| it.as_str()).is_some_and(|it| it.contains(['/', '\\']));
            let is_free = origin == Origin::MadeUp || (origin == Origin::Documented && !is_path);
            if let Some(Recipe::Mask(mask)) = recipe.filter(|_| is_free && copies.is_empty()) {
                let step = |key: &String| format!("/{}", key.replace('~', "~0").replace('/', "~1"));
                masks.insert(path.iter().map(step).collect(), mask.into());
            }
        }
        if !masks.is_empty() {
            owner["fresh"] = masks.into();
        }
    }
}

fn reasons(error: Error) -> String {
    let mistakes = error.diagnostics().iter().filter(|each| each.is_error());
    mistakes.map(Diagnostic::message).collect::<Vec<_>>().join("; ")
}
