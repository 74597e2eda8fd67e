//! The tool set `runs`, with one file for each tool.

mod explain;
mod finish;
mod last_run;
mod outcome;
mod recording;
mod start;
mod state;

pub use state::{Settings, State};

use super::Definition;

pub const TOOLS: &[Definition] =
    &[start::TOOL, outcome::TOOL, finish::TOOL, last_run::TOOL, explain::TOOL];

pub const INSTRUCTIONS: &str = "\
Casewise keeps the last run of the project's tests. `pytest --mcp` records one by itself, and \
`casewise runs import` records JUnit XML. To learn what failed without running anything, call \
get_last_run with `failed_only`; explain-failures then names the values that cause the \
failures of tests that Casewise wrote. The three record_ tools are for results that you have in no such \
form; starting a session clears the last run.";
