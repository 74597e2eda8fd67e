//! `casewise server`.

use clap::Args;

use crate::exit::{Exit, Failure};

/// Inspect an MCP server, or write a suite for it
#[derive(Args)]
pub struct Server {}

impl Server {
    pub fn run(self) -> Result<Exit, Failure> {
        Err(Failure::new("`casewise server` is not built yet", "see `casewise --help`"))
    }
}

/// The flags of `casewise mcp` for the tool set `servers`.
#[derive(Args)]
#[group(skip)]
pub struct McpFlags {}

impl McpFlags {
    pub fn settings(self) -> Result<casewise_mcp::ServersSettings, Failure> {
        Ok(casewise_mcp::ServersSettings {})
    }
}
