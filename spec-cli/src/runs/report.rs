//! `casewise runs report`.

use std::path::PathBuf;

use casewise::Options;
use casewise_runs::html::Page;
use clap::Args;

use super::Evidence;
use crate::exit::{Exit, Failure};
use crate::report;

/// Write a run as one self-contained HTML page
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Report {
    /// The file to write, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Add the causes of the failures, and a grid of this spec's pairs of values
    #[arg(long)]
    spec: Option<PathBuf>,

    #[command(flatten)]
    evidence: Evidence,
}

const EXAMPLES: &str = "\
Examples:
  casewise runs report -o report.html
  casewise runs report junit.xml --spec fee.json -o report.html";

impl Report {
    pub fn run(self) -> Result<Exit, Failure> {
        if self.spec.is_none() {
            self.evidence.refuse_spec_flags()?;
        }
        let run = self.evidence.run()?;
        let mut page = Page::new("Test run", &run);
        if let Some(spec) = &self.spec {
            let explanation = self.evidence.inquiry(spec)?.explain(&run, &Options::default())?;
            report::warnings(explanation.warnings());
            page = page.explained(&explanation)?;
        }
        match &self.output {
            Some(path) => page.save(path)?,
            None => report::result(&page.render())?,
        }
        Ok(Exit::Fine)
    }
}
