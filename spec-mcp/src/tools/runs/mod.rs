//! The tool set `runs`, with one file for each tool.

mod explain;
mod finish;
mod last_run;
mod outcome;
mod start;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use casewise::Error;
use casewise_runs::{Location, Recorder, Store};
use serde_json::{Value, json};

use super::{Call, Definition, Failure};

pub const TOOLS: &[Definition] =
    &[start::TOOL, outcome::TOOL, finish::TOOL, last_run::TOOL, explain::TOOL];

pub const INSTRUCTIONS: &str = "\
Casewise keeps the last run of the project's tests. `pytest --mcp` records one by itself, and \
`casewise runs import` records JUnit XML. To learn what failed without running anything, call \
get_last_run with `failed_only`; explain-failures then names the values that cause the \
failures of tests that Casewise wrote. The three record_ tools are for results that you have in no such \
form; starting a session clears the last run.";

/// The settings of the tool set `runs`.
#[derive(Debug, Default)]
pub struct Settings {
    /// Where runs are recorded. The project is the client's first root, else the working folder.
    pub location: Location,
}

pub struct State {
    location: Location,
    /// One for each store, by its name, since the client's roots may change.
    recorders: Mutex<BTreeMap<String, Recorder>>,
}

impl State {
    pub fn new(Settings { location }: Settings) -> State {
        State { location, recorders: Mutex::default() }
    }

    /// Called once, off the runtime, when the server ends.
    pub fn close(&self) {
        if let Location::Server(server) = &self.location {
            server.close();
        }
    }
}

/// The configured store. A tool that uses it has `"*"` among its `paths`.
fn store(call: &Call) -> Result<Store, Failure> {
    let location = call.state.runs.location.clone();
    let project = call.folders.first().map_or(Path::new("."), |folder| folder);
    // A file that the user named may be anywhere, but a project must not lead us out of itself.
    if matches!(location, Location::Project) {
        casewise::output::confine(&casewise_runs::default_file(project), call.usable_folders()?)?;
    }
    Ok(Store::new(location, project))
}

/// The argument `session`.
fn session_argument() -> Value {
    json!({
        "type": "string",
        "description": "The id that record_session_start gave. With it, the call is refused if a \
            later session has started, whichever process it comes from.",
    })
}

/// Like [`with_recorder`], in the session that the call names, if it names one.
fn in_session<T>(
    call: &Call,
    action: impl FnOnce(&mut Recorder) -> Result<T, Error>,
) -> Result<T, Failure> {
    match call.text("session")? {
        Some(id) => with_recorder(call, |recorder| recorder.in_session(id, action)),
        None => with_recorder(call, action),
    }
}

fn with_recorder<T>(
    call: &Call,
    action: impl FnOnce(&mut Recorder) -> Result<T, Error>,
) -> Result<T, Failure> {
    let store = store(call)?;
    let mut recorders = call.state.runs.recorders.lock().unwrap_or_else(PoisonError::into_inner);
    Ok(action(recorders.entry(store.to_string()).or_insert_with(|| Recorder::shared(store)))?)
}
