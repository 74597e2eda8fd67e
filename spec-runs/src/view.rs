//! A run as it is shown: as text for a terminal, and as JSON.

use std::fmt;

use casewise::{Error, plumbing};
use serde_json::{Value, json};

use crate::{Outcome, Run, TestResult};

/// The size of a page's tests, which fits an assistant's context.
const PAGE_BYTES: usize = 30_000;
/// The most of one error in a page, unless its test is alone there.
const ERROR_BYTES: usize = 3_000;
const NAME_BYTES: usize = 2_000;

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
            plumbing::error(message, "give its full name, as the run lists it")
        })?;
        Ok(View { run, tests: vec![test] })
    }

    /// Everything, uncut.
    pub fn to_json(&self) -> Value {
        self.with_tests(json!(self.tests))
    }

    /// The tests from `offset` on that fit a reply, and a note of what does not.
    pub fn page(&self, offset: usize) -> Value {
        let is_alone = self.tests.len() == 1;
        let most = if is_alone { PAGE_BYTES } else { ERROR_BYTES };
        let (mut tests, mut bytes, mut is_cut) = (Vec::new(), 0, false);
        for &test in self.tests.iter().skip(offset) {
            let shown = TestResult {
                nodeid: shorten(&test.nodeid, NAME_BYTES),
                error: test.error.as_deref().map(|error| shorten(error, most)),
                ..*test
            };
            let item = json!(shown);
            bytes += item.to_string().len();
            if bytes > PAGE_BYTES && !tests.is_empty() {
                break;
            }
            is_cut |= shown != *test;
            tests.push(item);
        }

        let next = offset.saturating_add(tests.len());
        let mut page = self.with_tests(tests.into());
        page["matching_tests"] = self.tests.len().into();
        let mut notes = Vec::new();
        if next < self.tests.len() {
            page["next_offset"] = next.into();
            let rest = self.tests.len() - next;
            notes.push(format!("{rest} more tests are left out: call again with `offset` {next}."));
        }
        if is_cut {
            let more = if is_alone { "" } else { "`nodeid` shows more of one, and " };
            notes.push(format!("Long texts are cut: {more}`casewise runs show` shows them whole."));
        }
        if !notes.is_empty() {
            page["note"] = notes.join(" ").into();
        }
        page
    }

    fn with_tests(&self, tests: Value) -> Value {
        let Run { environment, end, .. } = self.run;
        json!({
            "formatVersion": 1,
            "status": if end.is_some() { "finished" } else { "running" },
            "environment": environment,
            "summary": end.as_ref().map(|end| end.summary),
            "end_time": end.as_ref().and_then(|end| end.time.as_ref()),
            "recorded": {
                "passed": self.run.count(Outcome::Passed),
                "failed": self.run.count(Outcome::Failed),
                "skipped": self.run.count(Outcome::Skipped),
            },
            "tests": tests,
        })
    }
}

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

/// Keeps both ends, since a traceback has its cause at one or the other. `most` counts JSON's bytes.
fn shorten(text: &str, most: usize) -> String {
    let mut kept = most;
    loop {
        let head = text.floor_char_boundary(kept / 2);
        let tail = text.ceil_char_boundary(text.len().saturating_sub(kept / 2));
        let short = if text.len() <= kept {
            text.to_owned()
        } else {
            format!("{}\n[{} bytes left out]\n{}", &text[..head], tail - head, &text[tail..])
        };
        if kept == 0 || json!(short).to_string().len() <= most {
            return short;
        }
        kept = kept * 9 / 10;
    }
}
