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
