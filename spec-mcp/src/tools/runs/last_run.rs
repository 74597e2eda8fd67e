//! The tool `get_last_run`.

use casewise_runs::View;
use serde_json::{Value, json};

use super::recording::store;
use crate::tools::reply::Answer;
use crate::tools::{Call, Definition, Effect, Reply};

pub(super) const TOOL: Definition = Definition {
    name: "get_last_run",
    title: "Get the last test run",
    description: "Get the last recorded run: its status, its totals, and each test's outcome, \
        duration and error. The status `running` means that it is still going, or was killed. A \
        long run comes in pages, and `note` says what is left out.",
    arguments,
    required: &[],
    paths: &["*"],
    effect: Effect::Reads,
    run,
};

fn arguments() -> Value {
    json!({
        "failed_only": { "type": "boolean", "description": "List only the tests that failed." },
        "offset": {
            "type": "integer",
            "minimum": 0,
            "description": "How many tests to pass over: the `next_offset` of the page before.",
        },
        "nodeid": {
            "type": "string",
            "description": "The full name of one test to list alone, with more of its error.",
        },
    })
}

fn run(call: &Call) -> Reply {
    let failed_only = call.flag("failed_only")?;
    let offset = call.value("offset")?.unwrap_or(0);
    let run = store(call)?.read()?;
    let object = match call.text("nodeid")? {
        Some(nodeid) => View::of_test(&run, nodeid)?.page(0),
        None => View::new(&run, failed_only).page(offset),
    };
    Ok(Answer::Json { object, is_error: false })
}
