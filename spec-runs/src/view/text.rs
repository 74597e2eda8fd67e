//! A run as text for a terminal.

use std::fmt;

use super::View;
use crate::TestResult;

impl fmt::Display for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for TestResult { nodeid, outcome, duration, error } in &self.tests {
            writeln!(f, "{:7} {duration:8.3}s  {}", outcome.as_str(), Printable(nodeid))?;
            for line in error.iter().flat_map(|error| error.lines()) {
                writeln!(f, "    {}", Printable(line))?;
            }
        }
        if !self.tests.is_empty() {
            writeln!(f)?;
        }
        write!(f, "{}", self.run.tally())?;
        if let Some(environment) = &self.run.environment {
            let [os, python] =
                [&environment.os, &environment.python_version].map(|it| Printable(it));
            write!(f, " on {os}, Python {python}")?;
        }
        let Some(end) = &self.run.end else {
            return writeln!(f, "\nUnfinished: the run is still going, or was killed.");
        };
        write!(f, "\nFinished")?;
        if let Some(time) = &end.time {
            write!(f, " at {}", Printable(time))?;
        }
        write!(f, " with exit status {}.", end.summary.exitstatus)?;
        let total = end.summary.total_tests;
        match total.saturating_sub(self.run.tests.len() as u64) {
            0 => writeln!(f),
            missing => writeln!(f, " No result is recorded for {missing} of its {total} tests."),
        }
    }
}

/// Text with escapes for the characters that would steer a terminal, or reorder its line.
struct Printable<'a>(&'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| {
            let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if reorders || (character.is_control() && character != '\t') {
                write!(f, "{}", character.escape_default())
            } else {
                write!(f, "{character}")
            }
        })
    }
}
