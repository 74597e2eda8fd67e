//! `casewise web`, with one file for each subcommand.

mod crawl;
mod flags;
mod run;
mod write;

use casewise_web::Setup;
use clap::{Args, Subcommand};

use crate::exit::{Exit, Failure};
use crate::interrupt;

/// Crawl a web page, write tests for it, and run them
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Web {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  casewise web crawl http://localhost:3000/sign-up   Its inputs, buttons and links
  casewise web write http://localhost:3000/sign-up   Boundary tests for its form
  casewise web run                                   Run them, which submits the form

Settings:
  CASEWISE_PYTHON       A Python with playwright and pytest
  CASEWISE_CHROMIUM     The browser
  CASEWISE_WEB_TIMEOUT  Seconds that a page may take [default: 20]";

#[derive(Subcommand)]
enum Command {
    Crawl(crawl::Crawl),
    Write(Box<write::Write>),
    Run(run::Run),
}

impl Web {
    pub fn run(self) -> Result<Exit, Failure> {
        match self.command {
            Command::Crawl(command) => until_interrupted(|setup| command.run(&setup)),
            Command::Write(command) => {
                // Read first, since Ctrl-C would no longer end a wait for standard input.
                let saved = command.saved_page()?;
                until_interrupted(|setup| command.run(setup, saved))
            }
            Command::Run(command) => until_interrupted(|setup| command.run(setup)),
        }
    }
}

fn until_interrupted(work: impl FnOnce(Setup) -> Result<Exit, Failure>) -> Result<Exit, Failure> {
    let monitor = interrupt::watch();
    work(Setup::new(monitor.clone())).map_err(|failure| match monitor.should_stop() {
        true => Failure { exit: Exit::Interrupted, ..failure },
        false => failure,
    })
}
