//! `casewise runs import`.

use std::path::PathBuf;

use casewise_runs::{Recorder, Run, read_report};
use clap::Args;

use super::StoreFlags;
use crate::exit::{Exit, Failure};
use crate::report;

/// Record JUnit XML, or Jest's JSON, as the last run
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Import {
    /// JUnit XML from pytest, Vitest, Jest or nextest, or Jest's JSON; several files make one run
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// The runner's exit code, for failures that it leaves out of its report
    #[arg(long, value_name = "CODE", allow_negative_numbers = true)]
    exit_status: Option<i64>,

    #[command(flatten)]
    store: StoreFlags,
}

const EXAMPLES: &str = "\
Examples:
  casewise runs import junit.xml --exit-status $?
  casewise runs import shard-1.xml shard-2.xml";

impl Import {
    pub fn run(self) -> Result<Exit, Failure> {
        let (mut parts, mut warnings) = (Vec::new(), Vec::new());
        for file in &self.files {
            let report = read_report(file)?;
            parts.push(report.run);
            warnings.extend(report.warnings.iter().map(|it| format!("{}: {it}", file.display())));
        }
        let given: usize = parts.iter().map(|part| part.tests.len()).sum();
        let mut run = Run::join(parts);
        let repeats = given - run.tests.len();
        if let Some(status) = self.exit_status {
            run = run.with_exit_status(status);
        }
        let store = self.store.store()?;
        let refusals = Recorder::new(store.clone()).import(&run)?;

        warnings.iter().for_each(|warning| report::note(format_args!("warning: {warning}")));
        if run.tests.is_empty() {
            report::note("warning: there are no tests in this; did the runner find any?");
        }
        if repeats > 0 {
            report::note(format_args!(
                "warning: a test has results in several files, and has failed if any says so ({repeats} in all)"
            ));
        }
        if refusals.is_empty() {
            report::note(format_args!("Recorded {} in {store}", run.tally()));
            return Ok(Exit::Fine);
        }
        refusals.iter().for_each(|refusal| report::note(format_args!("{refusal}\n")));
        let (all, kept) = (run.tests.len(), run.tests.len() - refusals.len());
        report::note(format_args!("Recorded only {kept} of {all} results in {store}"));
        Ok(Exit::BadInput)
    }
}
