//! Holds a `<testsuite>` to its own counts, which can tell of more than its cases do.

use crate::{Outcome, TestResult};

/// A `<testsuite>` or `<testsuites>` that is being read.
#[derive(Default)]
pub(super) struct Suite {
    pub name: String,
    /// Its attributes `tests` and `skipped`, and the sum of `failures` and `errors`.
    pub tests: Option<usize>,
    pub skipped: usize,
    pub failures: usize,
    /// The cases directly in it.
    pub cases: Vec<TestResult>,
    /// How many cases were skipped in the suites within it, and whether one failed.
    pub inner_skipped: usize,
    pub has_inner_failure: bool,
}

/// jest-junit writes a failed hook as a case of this name, and does not count it.
const JEST_HOOK: &str = "Test execution failure: could be caused by test hooks";

impl Suite {
    pub fn has_failure(&self) -> bool {
        self.has_inner_failure || self.cases.iter().any(|case| case.outcome == Outcome::Failed)
    }

    pub fn skips(&self) -> usize {
        self.inner_skipped + self.cases.iter().filter(|it| it.outcome == Outcome::Skipped).count()
    }

    /// Adds a failure if it counts some and shows none.
    pub fn add_hidden_failure(&mut self, name: &str) {
        if self.failures > 0 && !self.has_failure() {
            let error = format!("The report counts {} failed here, but names none.", self.failures);
            self.cases.push(TestResult::failure(name, &error));
        }
    }

    /// Marks as skipped the cases that look passed but did not run. Returns how many real passes it
    /// had to mark with them.
    ///
    /// jest-junit writes a `todo` like a pass that took no time, and leaves it out of `tests`. Where
    /// real passes took no time either, nothing tells them apart, so none of them counts as passed.
    pub fn skip_those_that_did_not_run(&mut self, is_jest: bool) -> usize {
        let is_counted = |case: &&TestResult| !case.nodeid.contains(JEST_HOOK);
        let listed = self.cases.iter().filter(is_counted).count();
        let todos = self.tests.filter(|_| is_jest).map_or(0, |tests| listed.saturating_sub(tests));
        // A runner may leave a skipped test out, as nextest does. Then it is not among the passes.
        let unlisted = self.tests.map_or(0, |tests| tests.saturating_sub(listed));
        let hidden = todos + self.skipped.saturating_sub(self.skips() + unlisted);
        if hidden == 0 {
            return 0;
        }
        let mut marked = 0_usize;
        for case in &mut self.cases {
            if case.outcome == Outcome::Passed && case.duration == 0.0 {
                case.outcome = Outcome::Skipped;
                marked += 1;
            }
        }
        marked.saturating_sub(hidden)
    }
}
