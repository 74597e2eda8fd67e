//! `casewise runs import`.

use std::path::PathBuf;

use casewise_runs::{Recorder, Run, junit};
use clap::Args;

use super::StoreFlags;
use crate::exit::{Exit, Failure};
use crate::report;

/// Record JUnit XML as the last run
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Import {
    /// JUnit XML from pytest, Vitest, Jest or nextest; several files make one run
    #[arg(required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    store: StoreFlags,
}

const EXAMPLES: &str = "\
Examples:
  casewise runs import junit.xml
  casewise runs import shard-1.xml shard-2.xml";

impl Import {
    pub fn run(self) -> Result<Exit, Failure> {
        let parts: Vec<_> =
            self.files.iter().map(|file| junit::read(file)).collect::<Result<_, _>>()?;
        let given: usize = parts.iter().map(|part| part.tests.len()).sum();
        let run = Run::join(parts);
        let store = self.store.store()?;
        let refusals = Recorder::new(store.clone()).import(&run)?;

        if run.tests.is_empty() {
            report::note("warning: there are no tests in this; did the runner find any?");
        }
        let repeats = given - run.tests.len();
        if repeats > 0 {
            report::note(format_args!(
                "warning: a later file has another result for a test, and replaces it ({repeats} in all)"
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
