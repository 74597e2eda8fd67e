//! `casewise explain`.

use std::path::{Path, PathBuf};

use casewise::Options;
use casewise_runs::{Findings, Run};
use clap::Args;

use crate::exit::{Exit, Failure};
use crate::report;
use crate::runs::Evidence;

/// Name the values that make a spec's tests fail
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    /// The spec that the tests were written from; - is standard input. Tests whose columns are
    /// in the test file have none
    spec: Option<PathBuf>,

    #[command(flatten)]
    evidence: Evidence,

    /// Write the extra cases that tell candidates apart or narrow a range, for `generate --extend`
    #[arg(long, value_name = "FILE", requires = "spec")]
    follow_up: Option<PathBuf>,

    /// Print the causes as JSON
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  casewise explain                                           Tests with no spec, as last recorded
  casewise explain junit.xml                                 The same, from a report
  casewise explain fee.json junit.xml
  casewise explain fee.json                                  The run that `pytest --mcp` recorded
  casewise explain fee.json junit.xml --follow-up more.json  Cases that settle a doubt";

impl Explain {
    pub fn run(self) -> Result<Exit, Failure> {
        let spec = match &self.spec {
            None => return self.run_without_spec(&self.evidence.run()?),
            // A lone file is the results if it reads as such, and otherwise the spec.
            Some(file) if self.evidence.is_bare() && self.follow_up.is_none() && file.is_file() => {
                match casewise_runs::read_results(file) {
                    Ok(run) if !run.tests.is_empty() => return self.run_without_spec(&run),
                    _ => file,
                }
            }
            Some(file) => file,
        };
        let run = self.evidence.run()?;
        let inquiry = self.evidence.inquiry(spec)?;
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

    fn run_without_spec(&self, run: &Run) -> Result<Exit, Failure> {
        self.evidence.refuse_spec_flags()?;
        let findings = Findings::of(run, &casewise::inline::remembered_near(Path::new(".")))?;
        let text = if self.json { findings.to_json() } else { findings.to_string() };
        report::result(&format!("{}\n", text.trim_end()))?;
        Ok(Exit::Fine)
    }
}
