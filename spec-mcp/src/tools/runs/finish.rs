//! The tool `record_session_finish`.

use casewise_runs::Summary;
use serde_json::{Value, json};

use super::recording::{in_session, session_argument};
use crate::tools::reply::Answer;
use crate::tools::{Call, Definition, Effect, Reply};

pub(super) const TOOL: Definition = Definition {
    name: "record_session_finish",
    title: "Finish recording a test run",
    description: "Mark the recorded run as finished, with its totals and the time. Totals that \
        call it green are refused if it has a recorded failure.",
    arguments,
    required: &["summary"],
    paths: &["*"],
    effect: Effect::Writes,
    run,
};

fn arguments() -> Value {
    let count = json!({ "type": "integer", "minimum": 0 });
    json!({
        "summary": {
            "type": "object",
            "description": "The totals, as the test runner counted them.",
            "properties": {
                "total_tests": count,
                "passed": count,
                "failed": count,
                "skipped": count,
                "exitstatus": { "type": "integer", "description": "The runner's exit code." },
            },
            "required": ["total_tests", "passed", "failed", "skipped", "exitstatus"],
        },
        "session": session_argument(),
    })
}

fn run(call: &Call) -> Reply {
    let summary: Summary = call.required("summary", Call::value)?;
    in_session(call, |recorder| recorder.finish(summary))?;
    let text = format!("Finished the session: {summary}, exit status {}.", summary.exitstatus);
    Ok(Answer::Texts(vec![text]))
}
