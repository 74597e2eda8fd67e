//! The arguments that `explain` and `runs report` share.

use std::path::{Path, PathBuf};

use casewise_runs::{Inquiry, Run, TestFiles};
use clap::Args;

use super::StoreFlags;
use crate::exit::Failure;
use crate::operations::Choice;
use crate::{input, report};

/// The arguments that say which results there are, and which cases they belong to.
#[derive(Args)]
pub struct Evidence {
    /// JUnit XML, Jest's JSON, or the file of a recorded run [default: the last recorded run]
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
    /// Whether no results, `--cases` or `--tests` were given, so that a lone file may be the results.
    pub fn is_bare(&self) -> bool {
        self.results.is_none() && self.cases.is_none() && self.tests.is_none()
    }

    /// Refuses the flags that only a spec gives a meaning.
    pub fn refuse_spec_flags(&self) -> Result<(), Failure> {
        self.choice.refuse_any()
    }

    pub fn run(&self) -> Result<Run, Failure> {
        if let Some(path) = &self.results {
            return Ok(casewise_runs::read_results(path)?);
        }
        let run = self.store.store()?.read()?;
        report::note(run.age_note());
        Ok(run)
    }

    pub fn inquiry(self, spec: &Path) -> Result<Inquiry, Failure> {
        let files =
            TestFiles::near(self.results.as_deref().into_iter().chain([Path::new("."), spec]));
        let spec = self.choice.spec(&input::document(spec, Default::default())?)?;
        Ok(Inquiry { spec, cases: self.cases, tests: self.tests, files })
    }
}
