//! The casewise command line: flags, files, exit codes and progress.

mod audit;
mod completions;
mod convert;
mod engine;
mod exit;
mod explain;
mod flags;
mod generate;
mod input;
mod interrupt;
mod lock;
mod mcp;
mod operations;
mod pict;
mod progress;
mod report;
mod runs;
mod schema;
#[cfg(feature = "servers")]
mod server;
#[cfg(feature = "servers")]
mod session;
#[cfg(feature = "servers")]
mod target;
#[cfg(feature = "servers")]
mod test;
#[cfg(feature = "web")]
mod web;

use std::process::ExitCode;
use std::thread;

use clap::{CommandFactory, Parser, Subcommand};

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
  casewise server check -- node server.mjs

Results go to standard output, and everything else to standard error. DEBUG=1 adds a log.
Exit codes: 0 fine, 1 a check failed, 2 bad input or usage.";

#[derive(Subcommand)]
enum Command {
    Generate(generate::Generate),
    Lock(lock::Lock),
    Audit(audit::Audit),
    Explain(explain::Explain),
    Pict(pict::Pict),
    Convert(convert::Convert),
    Schema(schema::Schema),
    Mcp(mcp::Mcp),
    #[cfg(feature = "servers")]
    Server(server::Server),
    #[cfg(feature = "servers")]
    Test(test::Test),
    Runs(runs::Runs),
    #[cfg(feature = "web")]
    Web(web::Web),
    Completions(completions::Completions),
    Engine(engine::Engine),
}

/// What a main thread has on Linux and macOS. On Windows it has 1 MiB.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    if cfg!(windows)
        && let Ok(roomy) = thread::Builder::new().stack_size(STACK_BYTES).spawn(run)
    {
        return roomy.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
    run()
}

fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        #[cfg(feature = "servers")]
        Err(error) => return test::refuse(&error).into(),
        #[cfg(not(feature = "servers"))]
        Err(error) => error.exit(),
    };
    report::start_log();
    let result = match cli.command {
        Command::Generate(command) => command.run(),
        Command::Lock(command) => command.run(),
        Command::Audit(command) => command.run(),
        Command::Pict(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Schema(command) => command.run(),
        Command::Mcp(command) => command.run(),
        Command::Explain(command) => command.run(),
        #[cfg(feature = "servers")]
        Command::Server(command) => command.run(),
        #[cfg(feature = "servers")]
        Command::Test(command) => command.run(),
        Command::Runs(command) => command.run(),
        #[cfg(feature = "web")]
        Command::Web(command) => command.run(),
        Command::Completions(command) => command.run(&Cli::command()),
        Command::Engine(command) => command.run(),
    };
    result.unwrap_or_else(report::failure).into()
}
