//! A run as text for a terminal.

use std::fmt;

use casewise::error::wording::printable;

use super::View;
use crate::TestResult;

impl fmt::Display for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for TestResult { nodeid, outcome, duration, error } in &self.tests {
            writeln!(f, "{:7} {duration:8.3}s  {}", outcome.as_str(), printable(nodeid))?;
            for line in error.iter().flat_map(|error| error.lines()) {
                writeln!(f, "    {}", printable(line))?;
            }
        }
        if !self.tests.is_empty() {
            writeln!(f)?;
        }
        write!(f, "{}", self.run.tally())?;
        if let Some(environment) = &self.run.environment {
            let [os, python] =
                [&environment.os, &environment.python_version].map(|it| printable(it));
            write!(f, " on {os}, Python {python}")?;
        }
        let Some(end) = &self.run.end else {
            return writeln!(f, "\nUnfinished: the run is still going, or was killed.");
        };
        write!(f, "\nFinished")?;
        if let Some(time) = &end.time {
            write!(f, " at {}", printable(time))?;
        }
        write!(f, " with exit status {}.", end.summary.exitstatus)?;
        let total = end.summary.total_tests;
        match total.saturating_sub(self.run.tests.len() as u64) {
            0 => writeln!(f),
            missing => writeln!(f, " No result is recorded for {missing} of its {total} tests."),
        }
    }
}
