//! The tool `record_test_outcome`.

use casewise_runs::{Outcome, TestResult};
use serde_json::{Value, json};

use super::recording::{in_session, session_argument};
use crate::tools::reply::Answer;
use crate::tools::{Call, Definition, Effect, Reply};

pub(super) const TOOL: Definition = Definition {
    name: "record_test_outcome",
    title: "Record a test's outcome",
    description: "Record how one test ended, in the session that record_session_start began. A \
        second outcome for a test replaces the first.",
    arguments,
    required: &["nodeid", "outcome", "duration"],
    paths: &["*"],
    effect: Effect::Writes,
    run,
};

fn arguments() -> Value {
    json!({
        "nodeid": {
            "type": "string",
            "description": "The test's full name, such as test_fee.py::test_minimum.",
        },
        "outcome": { "type": "string", "enum": ["passed", "failed", "skipped"] },
        "duration": { "type": "number", "minimum": 0, "description": "In seconds." },
        "error": { "type": "string", "description": "Why it failed. Kept only for a failure." },
        "session": session_argument(),
    })
}

fn run(call: &Call) -> Reply {
    let result = TestResult {
        nodeid: call.required("nodeid", Call::text)?.to_owned(),
        outcome: call.required("outcome", Call::value)?,
        duration: call.required("duration", Call::value)?,
        error: call.text("error")?.map(str::to_owned),
    };
    let refusals = in_session(call, |recorder| recorder.record(std::slice::from_ref(&result)))?;
    if let Some(refusal) = refusals.into_iter().next() {
        return Err(refusal.into());
    }
    let is_dropped = result.error.is_some() && result.outcome != Outcome::Failed;
    let note = if is_dropped { " Its `error` is not kept, since it did not fail." } else { "" };
    let text = format!("Recorded {} as {}.{note}", result.nodeid, result.outcome.as_str());
    Ok(Answer::Texts(vec![text]))
}
