//! A run as it is shown.

mod json;
mod text;

use casewise::Error;
use casewise::error::error;

use crate::{Outcome, Run, TestResult};

/// A run, with a choice of its tests. It displays as text that is safe for a terminal.
pub struct View<'a> {
    run: &'a Run,
    tests: Vec<&'a TestResult>,
}

impl<'a> View<'a> {
    /// Chooses all of the tests, or those that failed.
    pub fn new(run: &'a Run, failed_only: bool) -> View<'a> {
        let is_chosen = |test: &&TestResult| !failed_only || test.outcome == Outcome::Failed;
        View { run, tests: run.tests.iter().filter(is_chosen).collect() }
    }

    /// Chooses one test by its full name.
    pub fn of_test(run: &'a Run, nodeid: &str) -> Result<View<'a>, Error> {
        let test = run.tests.iter().find(|test| test.nodeid == nodeid).ok_or_else(|| {
            let message = format!("the last run has no test {nodeid:?}");
            error(message, "give its full name, as the run lists it")
        })?;
        Ok(View { run, tests: vec![test] })
    }
}
