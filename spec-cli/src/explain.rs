//! `casewise explain`.

use std::path::PathBuf;

use casewise::Options;
use clap::Args;

use crate::exit::{Exit, Failure};
use crate::report;
use crate::runs::Evidence;

/// Name the values that make a spec's tests fail
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    /// The spec that the tests were written from; - is standard input
    spec: PathBuf,

    #[command(flatten)]
    evidence: Evidence,

    /// Write the extra cases that tell candidates apart or narrow a range, for `generate --extend`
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
