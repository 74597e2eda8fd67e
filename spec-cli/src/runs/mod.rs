//! `casewise runs`, with one file for each subcommand.

mod evidence;
mod import;
mod record;
mod report;
mod show;
mod store;

use clap::{Args, Subcommand};

use crate::exit::{Exit, Failure};

pub use evidence::Evidence;
pub use store::StoreFlags;

/// Show, import and report test runs
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Runs {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  pytest --mcp                    Record a run of pytest
  casewise runs import junit.xml  Record a run of another test runner
  casewise runs show --failed     What failed?";

#[derive(Subcommand)]
enum Command {
    Show(show::Show),
    Import(import::Import),
    Report(report::Report),
    #[command(hide = true)]
    Record(record::Record),
}

impl Runs {
    pub fn run(self) -> Result<Exit, Failure> {
        match self.command {
            Command::Show(command) => command.run(),
            Command::Import(command) => command.run(),
            Command::Report(command) => command.run(),
            Command::Record(command) => command.run(),
        }
    }
}
