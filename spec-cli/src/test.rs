//! `casewise test`.

use clap::Args;

use crate::exit::{Exit, Failure};

/// Run a suite against an MCP server
#[derive(Args)]
pub struct Test {}

impl Test {
    pub fn run(self) -> Result<Exit, Failure> {
        Err(Failure::new("`casewise test` is not built yet", "see `casewise --help`"))
    }
}
