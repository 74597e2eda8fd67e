//! The casewise command line: flags, files, exit codes and progress.

mod audit;
mod convert;
mod exit;
mod flags;
mod generate;
mod input;
mod mcp;
mod operations;
mod pict;
mod progress;
mod report;
mod schema;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Generates small, complete test suites from a description of a function's inputs.
#[derive(Parser)]
#[command(name = "casewise", bin_name = "casewise", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  casewise generate age.json -o age.test.ts --target ./age:checkAge
  casewise generate age.json -f markdown
  casewise audit age.json cases.csv

Results go to standard output, and everything else to standard error. DEBUG=1 adds a log.
Exit codes: 0 fine, 1 a check failed, 2 bad input or usage.";

#[derive(Subcommand)]
enum Command {
    Generate(generate::Generate),
    Audit(audit::Audit),
    Pict(pict::Pict),
    Convert(convert::Convert),
    Schema(schema::Schema),
    Mcp(mcp::Mcp),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    report::start_log();
    let result = match cli.command {
        Command::Generate(command) => command.run(),
        Command::Audit(command) => command.run(),
        Command::Pict(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Schema(command) => command.run(),
        Command::Mcp(command) => command.run(),
    };
    result.unwrap_or_else(report::failure).into()
}
