//! Explains a run of tests that have no spec, because their columns are in the test file.

use std::fmt;
use std::path::PathBuf;

use casewise::Error;
use casewise::error::error;
use casewise::inline::{Explained, explain};
use serde_json::{Value, json};

use crate::run::{Outcome, Run};

/// What the failures of each test function have in common.
pub struct Findings(Vec<Explained>);

impl Findings {
    /// `memories` are the folders in which the tests' suites are remembered.
    pub fn of(run: &Run, memories: &[PathBuf]) -> Result<Findings, Error> {
        let ran = run.tests.iter().filter(|test| test.outcome != Outcome::Skipped);
        let results: Vec<_> = ran.map(|it| (&*it.nodeid, it.outcome == Outcome::Passed)).collect();
        let all = explain(memories, &results)?;
        if all.is_empty() && results.iter().any(|result| !result.1) {
            let message = "none of the failed tests has columns in its test file that ran here";
            let hint =
                "name the spec that they were written from, or go to the folder where they ran";
            return Err(error(message, hint));
        }
        Ok(Findings(all))
    }

    /// `{"tests": […]}`, where each is an explanation with the name of its `test`.
    pub fn to_json(&self) -> String {
        let each = |explained: &Explained| {
            let mut report: Value =
                serde_json::from_str(&explained.explanation.to_json()).unwrap_or_default();
            report["test"] = explained.test.as_str().into();
            report
        };
        format!(
            "{:#}",
            json!({"formatVersion": 1, "tests": self.0.iter().map(each).collect::<Vec<_>>()})
        )
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return writeln!(f, "No test failed.");
        }
        for Explained { test, explanation } in &self.0 {
            let test = test.replace(char::is_control, " ");
            writeln!(f, "{test}\n{}\n", explanation.to_string().trim_end())?;
        }
        Ok(())
    }
}
