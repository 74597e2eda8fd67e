//! `casewise runs`.

use clap::Args;

use crate::exit::{Exit, Failure};

/// Show, import and report test runs
#[derive(Args)]
pub struct Runs {}

impl Runs {
    pub fn run(self) -> Result<Exit, Failure> {
        Err(Failure::new("`casewise runs` is not built yet", "see `casewise --help`"))
    }
}

/// The flags of `casewise mcp` for the tool set `runs`.
#[derive(Args)]
#[group(skip)]
pub struct McpFlags {}

impl McpFlags {
    pub fn settings(self) -> Result<casewise_mcp::RunsSettings, Failure> {
        Ok(casewise_mcp::RunsSettings {})
    }
}
