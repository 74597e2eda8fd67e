//! The tool `record_session_start`.

use casewise_runs::{Environment, Started};
use serde_json::{Value, json};

use super::recording::with_recorder;
use crate::tools::reply::Answer;
use crate::tools::{Call, Definition, Effect, Reply};

pub(super) const TOOL: Definition = Definition {
    name: "record_session_start",
    title: "Start recording a test run",
    description: "Start recording a run of tests. This clears the results of the last run. Then \
        call record_test_outcome for each test, and record_session_finish.",
    arguments,
    required: &["environment"],
    paths: &["*"],
    effect: Effect::Writes,
    run,
};

fn arguments() -> Value {
    json!({
        "environment": {
            "type": "object",
            "description": "What the tests run on.",
            "properties": {
                "os": { "type": "string", "description": "Such as Linux." },
                "python_version": { "type": "string", "description": "Such as 3.13.1." },
            },
            "required": ["os", "python_version"],
        },
    })
}

fn run(call: &Call) -> Reply {
    let environment: Environment = call.required("environment", Call::value)?;
    let Started { session, replaces_unfinished } =
        with_recorder(call, |recorder| recorder.start(Some(&environment)))?;
    let Environment { os, python_version } = environment;
    let note = if replaces_unfinished { " It replaces a run that had not finished." } else { "" };
    Ok(Answer::Texts(vec![format!(
        "Started a session on {os}, Python {python_version}.{note} Its `session` is {session}."
    )]))
}
