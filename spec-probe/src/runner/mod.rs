//! Runs a [`Suite`] against a server, as `mcpeak test` does.

mod catalog;
mod check;
mod determinism;
mod evidence;
mod findings;
mod outcome;
mod pass;
mod patience;
mod report;
mod reset;
mod veil;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use casewise::Monitor;
use serde_json::Value;

pub use report::{JunitFile, TestRun};
pub use reset::ResetCommand;

use self::determinism::{Comparison, Responses};
use self::pass::{Observer, Pass};
use self::veil::Veil;
use crate::connection::Target;
use crate::session::Session;
use crate::suite::{MAX_CASE_BYTES, Suite};
use crate::test_error::{ErrorCode, TestError};

/// Long enough for `npx` or `uvx` to install a server.
pub(crate) const START_TIMEOUT: Duration = Duration::from_secs(30);

/// How a suite is run.
pub struct RunSettings {
    /// Runs before each pass through the suite.
    pub reset: Option<ResetCommand>,
    /// Go through the suite twice, and compare.
    pub determinism: bool,
    /// How much of the server's standard error is shown after a failure.
    pub stderr_lines: usize,
    /// Ends the run early, with an `aborted` report.
    pub monitor: Arc<dyn Monitor>,
    /// Records or replays the server's own HTTP calls.
    pub session: Option<Arc<Session>>,
}

impl Suite {
    /// Runs every case. An error means that none has run, so that there is nothing to report.
    pub fn run<'a>(
        &'a self,
        target: &'a Target,
        settings: &'a RunSettings,
    ) -> Result<TestRun<'a>, TestError> {
        self.check_sizes()?;
        let runner = Runner { suite: self, target, settings };
        let (pass, comparison) = match settings.determinism {
            true => runner.twice()?,
            false => (runner.once(&mut |_, _, _| Ok(()))?, None),
        };
        Ok(TestRun { runner, pass, comparison })
    }

    fn check_sizes(&self) -> Result<(), TestError> {
        let Some(case) = self.cases.iter().find(|case| case.source.len() > MAX_CASE_BYTES) else {
            return Ok(());
        };
        let (id, size) = (case.id.escape_debug(), case.source.len());
        let message =
            format!("the case {id} takes {size} bytes, and the limit is {MAX_CASE_BYTES}");
        Err(TestError::new(ErrorCode::Finalization, message, "shorten its input or its schemas"))
    }
}

#[derive(Clone, Copy)]
struct Runner<'a> {
    suite: &'a Suite,
    target: &'a Target,
    settings: &'a RunSettings,
}

/// The error is why the second pass did not come to an end.
type Compared = Option<Result<Comparison, String>>;

impl Runner<'_> {
    fn once(&self, observer: &mut Observer) -> Result<Pass, TestError> {
        if let Some(reset) = &self.settings.reset {
            reset.run(&*self.settings.monitor, self.target.secrets())?;
        }
        pass::run(*self, observer)
    }

    fn twice(&self) -> Result<(Pass, Compared), TestError> {
        let mut responses = Responses::new().map_err(cannot_keep)?;
        let first =
            self.once(&mut |case, response: &Value, _: &Veil| responses.keep(case, response))?;
        let interrupted = || Err("the run was interrupted".into());
        if first.is_aborted() {
            return Ok((first, Some(interrupted())));
        }
        let comparison =
            match self.once(&mut |case, second, veil| responses.compare(case, second, veil)) {
                Err(error) => Err(error.message().to_owned()),
                Ok(second) if second.is_aborted() => interrupted(),
                Ok(second) => {
                    let runs = [first.outcomes.as_slice(), &second.outcomes];
                    Ok(responses.conclude(&self.suite.cases, runs, self.settings.reset.is_some()))
                }
            };
        Ok((first, Some(comparison)))
    }
}

fn cannot_keep(error: io::Error) -> TestError {
    let message = format!("cannot keep the responses for --determinism: {error}");
    TestError::new(ErrorCode::Execution, message, "check the folder for temporary files")
}
