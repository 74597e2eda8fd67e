//! Counts results.

use std::fmt;

use crate::{Outcome, Run, Summary};

impl Run {
    /// How many of its tests ended so.
    pub fn count(&self, outcome: Outcome) -> usize {
        self.tests.iter().filter(|test| test.outcome == outcome).count()
    }

    /// The totals of its tests, with an exit status of 1 if any failed.
    pub fn tally(&self) -> Summary {
        let [passed, failed, skipped] =
            [Outcome::Passed, Outcome::Failed, Outcome::Skipped].map(|it| self.count(it) as u64);
        let total_tests = self.tests.len() as u64;
        Summary { total_tests, passed, failed, skipped, exitstatus: (failed > 0).into() }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} failed, {} skipped", self.passed, self.failed, self.skipped)
    }
}
