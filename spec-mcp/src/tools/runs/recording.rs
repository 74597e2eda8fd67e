//! The store and the recorder that a call uses.

use std::path::Path;
use std::sync::PoisonError;

use casewise::Error;
use casewise_runs::{Location, Recorder, Store};
use serde_json::{Value, json};

use crate::tools::{Call, ToolError};

/// The configured store. A tool that uses it has `"*"` among its `paths`.
pub(super) fn store(call: &Call) -> Result<Store, ToolError> {
    let location = call.state.runs.location.clone();
    let project = call.folders.first().map_or(Path::new("."), |folder| folder);
    // A file that the user named may be anywhere, but a project must not lead us out of itself.
    if matches!(location, Location::Project) {
        casewise::output::confine(&casewise_runs::default_file(project), call.usable_folders()?)?;
    }
    Ok(Store::new(location, project))
}

/// The argument `session`.
pub(super) fn session_argument() -> Value {
    json!({
        "type": "string",
        "description": "The id that record_session_start gave. With it, the call is refused if a \
            later session has started, whichever process it comes from.",
    })
}

/// Like [`with_recorder`], in the session that the call names, if it names one.
pub(super) fn in_session<T>(
    call: &Call,
    action: impl FnOnce(&mut Recorder) -> Result<T, Error>,
) -> Result<T, ToolError> {
    match call.text("session")? {
        Some(id) => with_recorder(call, |recorder| recorder.in_session(id, action)),
        None => with_recorder(call, action),
    }
}

pub(super) fn with_recorder<T>(
    call: &Call,
    action: impl FnOnce(&mut Recorder) -> Result<T, Error>,
) -> Result<T, ToolError> {
    let store = store(call)?;
    let mut recorders = call.state.runs.recorders.lock().unwrap_or_else(PoisonError::into_inner);
    Ok(action(recorders.entry(store.to_string()).or_insert_with(|| Recorder::shared(store)))?)
}
