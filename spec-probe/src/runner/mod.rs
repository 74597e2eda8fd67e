//! Runs a [`Suite`] against a server, as `mcpeak test` does.
//!
//! A [`pass`] has an [`exchange`] for each case, and [`check`] judges its reply. [`evidence`] then
//! weighs the refusals against their controls, and [`report`] words the outcomes.

mod catalog;
mod check;
mod determinism;
mod ending;
mod evidence;
mod exceptions;
mod exchange;
mod findings;
mod job;
mod obstacle;
mod outcome;
mod pass;
mod phrases;
mod redaction;
mod reply;
mod report;
mod reset;
mod restart_budget;

pub use job::RunSettings;
pub use report::{JunitFile, TestRun};
pub use reset::ResetCommand;

pub(crate) use pass::START_TIMEOUT;

use self::determinism::{Compared, Responses, cannot_keep};
use self::job::Job;
use self::pass::Pass;
use self::redaction::Redactor;
use crate::connection::Target;
use crate::suite::{MAX_CASE_BYTES, Suite};
use crate::test_error::{ErrorCode, TestError};

impl Suite {
    /// Runs every case. An error means that there is nothing to report.
    pub fn run<'a>(
        &'a self,
        target: &'a Target,
        settings: &'a RunSettings,
    ) -> Result<TestRun<'a>, TestError> {
        self.check_sizes()?;
        let redactor = Redactor::new(target.secrets()).with_inputs_of(self);
        let job = Job { suite: self, target, settings, redactor };
        let (mut pass, comparison) = if settings.determinism {
            let (first, comparison) = run_twice(&job)?;
            (first, Some(comparison))
        } else {
            (pass::run(&job, &mut |_, _| Ok(()))?, None)
        };
        let session_notes = finish_session(&job, &mut pass);
        Ok(TestRun { job, pass, comparison, session_notes })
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

fn run_twice(job: &Job) -> Result<(Pass, Compared), TestError> {
    const INTERRUPTED: &str = "the run was interrupted";
    let mut responses = Responses::new().map_err(cannot_keep)?;
    let mut keep = |case, response: &_| responses.keep(case, response).map_err(cannot_keep);
    let first = pass::run(job, &mut keep)?;
    if first.is_aborted() {
        return Ok((first, Err(INTERRUPTED.into())));
    }
    let mut compare =
        |case, response: &_| responses.compare(case, response, &job.redactor).map_err(cannot_keep);
    let comparison = match pass::run(job, &mut compare) {
        Err(error) => Err(error.message().to_owned()),
        Ok(second) if second.is_aborted() => Err(INTERRUPTED.into()),
        Ok(second) => {
            let runs = [first.outcomes.as_slice(), &second.outcomes];
            Ok(responses.conclude(&job.suite.cases, runs, job.settings.reset.is_some()))
        }
    };
    Ok((first, comparison))
}

/// Gives what the user is told of the session. If it has failed, no report may say "passed".
fn finish_session(job: &Job, pass: &mut Pass) -> Vec<String> {
    let Some(session) = &job.settings.session else { return Vec::new() };
    session.finish(pass.is_passed()).unwrap_or_else(|error| {
        if pass.is_passed() {
            let hint = "the session failed, and the last case answers for it";
            pass.charge_session(error.message(), hint, &job.redactor);
        }
        vec![error.to_string()]
    })
}
