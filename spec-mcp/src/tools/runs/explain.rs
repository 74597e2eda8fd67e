//! The tool `explain-failures`.

use std::path::PathBuf;

use casewise_runs::{Findings, Inquiry, Run, TestFiles};
use serde_json::{Value, json};

use super::recording::store;
use crate::tools::generator::arguments::with_spec;
use crate::tools::reply::with_warnings;
use crate::tools::{Call, Definition, Effect, Reply, ToolError};

pub(super) const TOOL: Definition = Definition {
    name: "explain-failures",
    title: "Explain failures",
    description: "Name the input values, classes and ranges that account for the failures of tests \
        that Casewise wrote, without running them again. Results are matched to the spec's cases \
        by the ids in the tests' names, and those of other specs are left out. Leave the spec out for tests whose columns are in the test file. The first item of the reply is for people, and the second \
        is JSON: {\"causes\": [{\"inputs\": {…}, \"failed\": N}]}, likeliest first.",
    arguments,
    required: &[],
    paths: &["*"],
    effect: Effect::Writes,
    run: |call| call.until_cancelled(run),
};

fn arguments() -> Value {
    with_spec(json!({
        "results": {
            "type": "string",
            "description": "A file of JUnit XML, of Jest's JSON, or of a recorded run. The default is the last \
                recorded run.",
        },
        "cases": {
            "type": "string",
            "description": "A file with the tests' cases, or the table that they extend. The \
                default is the spec's lock, else default generation.",
        },
        "tests": {
            "type": "string",
            "description": "Use only the tests whose names contain this, such as a file's name.",
        },
        "follow_up": {
            "type": "string",
            "description": "A .json or .csv file to write: the few extra cases that tell the \
                candidates apart, where the results cannot. Call generate-test-code with \
                `lock`, and again with this as `extend`; then run the tests, and call this again.",
        },
    }))
}

fn run(call: &Call) -> Reply {
    let needs_spec = ["specification", "path", "operation", "cases", "tests", "follow_up"];
    if needs_spec.iter().all(|name| matches!(call.text(name), Ok(None))) {
        return run_without_spec(call);
    }
    let spec = call.spec(&call.document()?)?;
    let (results, beside_spec) = (call.path("results")?, spec.lock_path());
    let places = results.iter().chain(&call.folders).chain(&beside_spec).map(PathBuf::as_path);
    let inquiry = Inquiry {
        spec,
        files: TestFiles::near(places).within(&call.folders),
        cases: call.path("cases")?,
        tests: call.text("tests")?.map(str::to_owned),
    };
    let run = read_run(call)?;
    let explanation = inquiry.explain(&run, &call.options())?;
    let mut items = vec![explanation.to_string(), explanation.to_json()];
    if let Some(path) = call.path("follow_up")? {
        items.push(inquiry.follow_up(&explanation, &path)?);
    }
    if results.is_none() {
        items.push(run.age_note());
    }
    with_warnings(items, explanation.warnings())
}

fn run_without_spec(call: &Call) -> Reply {
    let run = read_run(call)?;
    let folders = call.usable_folders()?;
    let mut memories = casewise::inline::remembered_near(&folders[0]);
    memories.retain(|memory| casewise::output::confine(memory, folders).is_ok());
    let findings = Findings::of(&run, &memories)?;
    with_warnings([findings.to_string(), findings.to_json()], &[])
}

/// The run in the file `results`, or else the last recorded one.
fn read_run(call: &Call) -> Result<Run, ToolError> {
    Ok(match call.path("results")? {
        Some(path) => casewise_runs::read_results(&path)?,
        None => store(call)?.read()?,
    })
}
