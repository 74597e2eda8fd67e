//! What all the web tools take from a call.

use std::path::PathBuf;

use casewise_web::Setup;
use serde_json::{Value, json};

use crate::tools::{Call, ToolError};

pub(super) fn setup(call: &Call) -> Setup {
    Setup::confined(call.monitor.clone(), call.folders.clone())
}

pub(super) fn output_dir(call: &Call) -> Result<PathBuf, ToolError> {
    call.usable_folders()?;
    Ok(call.path("output_dir")?.unwrap_or_else(|| PathBuf::from(".")))
}

pub(super) fn output_dir_schema() -> Value {
    json!({
        "type": "string",
        "description": "The folder that holds generated_tests and test_results: absolute, or \
            relative to the project's folder, which is the default.",
    })
}
