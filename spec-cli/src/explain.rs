//! `casewise explain`.

use std::path::{Path, PathBuf};

use casewise::Options;
use casewise_runs::{Inquiry, Run};
use clap::Args;

use crate::exit::{Exit, Failure};
use crate::operations::Choice;
use crate::runs::StoreFlags;
use crate::{input, report};

/// Name the values that make a spec's tests fail
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    /// The spec that the tests were written from; - is standard input
    spec: PathBuf,

    #[command(flatten)]
    evidence: Evidence,

    /// Write the extra cases that tell the candidates apart, for `generate --extend`
    #[arg(long, value_name = "FILE")]
    follow_up: Option<PathBuf>,

    /// Print the causes as JSON
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  casewise explain fee.json junit.xml
  casewise explain fee.json                                  The run that `pytest --mcp` recorded
  casewise explain fee.json junit.xml --follow-up more.json  Cases that settle a doubt";

/// The arguments that say which results there are, and which cases they belong to.
#[derive(Args)]
pub struct Evidence {
    /// JUnit XML, or the file of a recorded run [default: the last recorded run]
    results: Option<PathBuf>,

    /// The tests' cases, or the table that they extend [default: the lock, else default generation]
    #[arg(long, value_name = "FILE", requires = "spec")]
    cases: Option<PathBuf>,

    /// Match only the tests whose names contain this to the spec's cases
    #[arg(long, value_name = "TEXT", requires = "spec")]
    tests: Option<String>,

    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    store: StoreFlags,
}

impl Evidence {
    pub fn run(&self) -> Result<Run, Failure> {
        Ok(match &self.results {
            Some(path) => casewise_runs::read_results(path)?,
            None => self.store.store()?.read()?,
        })
    }

    pub fn inquiry(self, spec: &Path) -> Result<Inquiry, Failure> {
        let spec = self.choice.spec(&input::document(spec)?)?;
        Ok(Inquiry { spec, cases: self.cases, tests: self.tests })
    }
}

impl Explain {
    pub fn run(self) -> Result<Exit, Failure> {
        let run = self.evidence.run()?;
        let inquiry = self.evidence.inquiry(&self.spec)?;
        let explanation = inquiry.explain(&run, &Options::default())?;
        report::warnings(explanation.warnings());
        let text = if self.json { explanation.to_json() } else { explanation.to_string() };
        report::result(&format!("{}\n", text.trim_end()))?;
        match &self.follow_up {
            Some(path) => report::note(inquiry.follow_up(&explanation, path)?),
            None if explanation.is_ambiguous() => {
                report::note("`--follow-up FILE` writes the few cases that will tell them apart.");
            }
            None => {}
        }
        Ok(Exit::Fine)
    }
}
