//! `casewise server`.

mod check;
mod suite;

use clap::{Args, Subcommand};

use crate::exit::{Exit, Failure};

/// Inspect an MCP server, or write a suite for it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Server {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  casewise server check -- node server.mjs
  casewise server suite -o shop.suite.json -- node server.mjs";

#[derive(Subcommand)]
enum Command {
    Check(check::Check),
    Suite(suite::Suite),
}

impl Server {
    pub fn run(self) -> Result<Exit, Failure> {
        match self.command {
            Command::Check(command) => command.run(),
            Command::Suite(command) => command.run(),
        }
    }
}

/// The flags of `casewise mcp` for the tool set `servers`.
#[derive(Args)]
#[group(skip)]
pub struct McpFlags {
    /// Let the tool set `servers` start any local command that the assistant names
    #[arg(long)]
    allow_commands: bool,
}

impl McpFlags {
    pub fn settings(self) -> Result<casewise_mcp::ServersSettings, Failure> {
        Ok(casewise_mcp::ServersSettings { allow_commands: self.allow_commands })
    }
}
