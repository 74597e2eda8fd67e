//! The tool set `web`, with one file for each tool.

mod crawl;
mod run;
mod write;

use std::path::PathBuf;

use casewise_web::Setup;
use serde_json::{Value, json};

use super::{Call, Definition, Failure};

pub const TOOLS: &[Definition] = &[crawl::TOOL, write::TOOL, run::TOOL];

pub const INSTRUCTIONS: &str = "\
To test a web page, call crawl_page, pass its JSON to write_test, and then call run_test. With no \
instruction, write_test needs no model: it tests the boundaries of a form. Running tests submits \
the form many times, so make sure that the address is a server for testing.";

fn setup(call: &Call) -> Setup {
    Setup::confined(call.monitor.clone(), call.folders.clone())
}

fn output_dir(call: &Call) -> Result<PathBuf, Failure> {
    call.usable_folders()?;
    Ok(call.path("output_dir")?.unwrap_or_else(|| PathBuf::from(".")))
}

fn output_dir_schema() -> Value {
    json!({
        "type": "string",
        "description": "The folder that holds generated_tests and test_results: absolute, or \
            relative to the project's folder, which is the default.",
    })
}
