//! Puts the results that a runner reports together as a run, in which no failure is lost.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::{End, Outcome, Run, TestResult};

/// The name of a failure that belongs to no test.
pub(crate) const WHOLE_RUN: &str = "(the run)";

/// The last line of the error of a test that has a pass too. The pytest plugin writes it as well.
const ALSO_PASSED: &str = "It also passed in this run.";

/// Results with distinct names.
#[derive(Default)]
pub(crate) struct Gathered {
    pub tests: IndexMap<String, TestResult>,
    /// How often each name has come again.
    repeats: HashMap<String, usize>,
}

impl Gathered {
    /// Runners allow equal titles, so the second `adds` becomes `adds (2)`.
    pub fn add(&mut self, mut test: TestResult) {
        let name = test.nodeid.clone();
        while self.tests.contains_key(&test.nodeid) {
            let repeats = self.repeats.entry(name.clone()).or_insert(1);
            *repeats += 1;
            test.nodeid = format!("{name} ({repeats})");
        }
        self.tests.insert(test.nodeid.clone(), test);
    }

    pub fn finish(self) -> Run {
        let run = Run { tests: self.tests.into_values().collect(), ..Run::default() };
        Run { end: Some(End { summary: run.tally(), time: None }), ..run }
    }
}

impl TestResult {
    pub(crate) fn failure(nodeid: impl Into<String>, error: &str) -> TestResult {
        let error = Some(error.to_owned()).filter(|error| !error.is_empty());
        TestResult { nodeid: nodeid.into(), outcome: Outcome::Failed, duration: 0.0, error }
    }

    pub(crate) fn add_error(&mut self, more: &str) {
        match &mut self.error {
            _ if more.is_empty() => {}
            Some(error) => error.extend(["\n\n", more]),
            None => self.error = Some(more.to_owned()),
        }
    }

    /// Whether it failed, and also passed.
    pub(crate) fn is_flaky(&self) -> bool {
        self.error.as_ref().is_some_and(|error| error.ends_with(ALSO_PASSED))
    }

    /// Takes in another result of the same test. A failure outweighs a pass, and that a skip.
    pub(crate) fn absorb(&mut self, later: TestResult) {
        let has_pass =
            [&*self, &later].iter().any(|it| it.outcome == Outcome::Passed || it.is_flaky());
        match (self.outcome, later.outcome) {
            (Outcome::Failed, Outcome::Passed) | (_, Outcome::Skipped) => {}
            _ => *self = later,
        }
        if self.outcome == Outcome::Failed && has_pass && !self.is_flaky() {
            self.add_error(ALSO_PASSED);
        }
    }
}

impl Run {
    /// One finished run with the tests of several, such as shards. A test that failed in any of
    /// them has failed. A run in which no test was found ends with a status of 1.
    pub fn join(parts: Vec<Run>) -> Run {
        let environment = parts.iter().find_map(|part| part.environment.clone());
        let mut gathered = Gathered::default();
        for test in parts.into_iter().flat_map(|part| part.tests) {
            match gathered.tests.get_mut(&test.nodeid) {
                Some(earlier) => earlier.absorb(test),
                None => gathered.add(test),
            }
        }
        let run = Run { environment, ..gathered.finish() };
        if run.tests.is_empty() { run.with_exit_status(1) } else { run }
    }

    /// This run, ended as its runner did. If that failed though no test did, a failure says so.
    pub fn with_exit_status(mut self, status: i64) -> Run {
        if status != 0 && self.count(Outcome::Failed) == 0 && !self.tests.is_empty() {
            let error = format!(
                "The runner ended with the status {status}, but reported no failed test. See its \
                 own output for a file that did not load, or an error outside the tests."
            );
            self.tests.push(TestResult::failure(WHOLE_RUN, &error));
        }
        let mut summary = self.tally();
        summary.exitstatus = if status == 0 { summary.exitstatus } else { status };
        Run { end: Some(End { summary, time: None }), ..self }
    }
}
