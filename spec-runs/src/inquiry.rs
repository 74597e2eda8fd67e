//! Joins a run to the cases of a spec, so that its failures can be explained.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use casewise::error::error;
use casewise::error::wording::counted;
use casewise::explain::Reported;
use casewise::output::Output;
use casewise::{Error, Explanation, Format, Options, Spec, Table};

use crate::{Outcome, Run, TestFiles};

/// Where the cases of a run's tests came from.
#[derive(Debug)]
pub struct Inquiry {
    /// The spec that the tests were written from.
    pub spec: Spec,
    /// Their cases, or the table that they were extended from. Without it, the cases are those that
    /// a file of snapshot tests lists, or else those of the lock or of default generation.
    pub cases: Option<PathBuf>,
    /// Only the tests whose names contain this count.
    pub tests: Option<String>,
    /// Their files, which name their specs.
    pub files: TestFiles,
}

impl Inquiry {
    /// Explains the tests that passed or failed. Skipped ones say nothing.
    pub fn explain(&self, run: &Run, options: &Options) -> Result<Explanation, Error> {
        let wanted = self.tests.as_deref().unwrap_or_default();
        let tests = run.tests.iter().filter(|test| test.nodeid.contains(wanted));
        let suite = match &self.cases {
            Some(path) => self.spec.extend(&Table::from_path(path)?, options)?,
            None => match self.spec.listed_in(self.files.of(tests.clone().map(|it| &*it.nodeid))) {
                Some(listed) => listed,
                None => self.spec.generate(options)?,
            },
        };
        let mut reported = Vec::new();
        for test in tests {
            let result = Reported {
                name: &test.nodeid,
                passed: (test.outcome != Outcome::Skipped)
                    .then_some(test.outcome == Outcome::Passed),
                message: test.error.as_deref().unwrap_or_default(),
            };
            reported.push(result);
            reported.extend(test.is_flaky().then_some(Reported { passed: Some(true), ..result }));
        }
        casewise::explain::explain_run(&suite, &reported, &|place, id| self.files.read(place, id))
    }

    /// Writes the follow-up cases as a table, JSON unless the extension names another kind.
    ///
    /// Gives a sentence on what to do next.
    pub fn follow_up(&self, explanation: &Explanation, path: &Path) -> Result<String, Error> {
        let name = path.display();
        let format = match Format::from_path(path) {
            None if path != Path::new("-") => Format::Json,
            Some(table @ (Format::Json | Format::Csv | Format::Tsv | Format::Markdown)) => table,
            _ => {
                let hint =
                    "end its name in .json or .csv; `casewise generate --extend` makes tests of it";
                return Err(error(
                    format!("the follow-up {name} must be the file of a table"),
                    hint,
                ));
            }
        };
        if self.cases.as_deref().is_some_and(|cases| casewise::output::is_same_place(cases, path)) {
            let message = format!("{name} holds the cases of these results");
            return Err(error(message, "write the follow-up to another file"));
        }
        let output = Output::new(&self.spec, Some(path), Some(format))?;
        let suite = explanation.follow_up()?;
        // An earlier follow-up may still be in use, and an empty one is no reason to lose it.
        if !suite.cases().is_empty() || !path.exists() {
            output.write(&suite)?;
        }
        Ok(match suite.cases().len() {
            0 if explanation.is_ambiguous() => format!(
                "No new cases for {name}: none that the spec allows was found to tell the candidates apart."
            ),
            0 => format!("No new cases for {name}: there is nothing to tell apart."),
            count => {
                format!("Wrote {} to {name}. {}", counted(count, "case"), self.next_steps(&name))
            }
        })
    }

    /// Without a lock, extending may replace the cases that failed.
    fn next_steps(&self, name: &impl Display) -> String {
        let last = format!("with `--extend {name} --lock`, run them, and explain again.");
        match &self.cases {
            None if self.spec.lock_path().is_some_and(|lock| lock.exists()) => {
                format!("Generate the tests {last}")
            }
            None => {
                format!("Generate the tests with `--lock` to keep their cases, and then {last}")
            }
            Some(cases) => format!(
                "Generate the tests with `--extend {} --lock` to keep their cases, and then {last}",
                cases.display()
            ),
        }
    }
}
