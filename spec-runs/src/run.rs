//! The results of one run of some tests, wherever they come from.

use serde::{Deserialize, Serialize};

/// One run, finished or not.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Run {
    /// What it ran on, if that is known.
    pub environment: Option<Environment>,
    /// Absent while it runs, and if it never finished.
    pub end: Option<End>,
    /// Each test once, in the order of their first results.
    pub tests: Vec<TestResult>,
}

/// What a runner wrote about one run.
#[derive(Debug)]
pub struct RunnerReport {
    /// The results, as a finished run.
    pub run: Run,
    /// What the file cannot say, with what to do about it.
    pub warnings: Vec<String>,
}

/// What a run ran on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Environment {
    /// The operating system.
    pub os: String,
    /// The version of Python.
    pub python_version: String,
}

/// How a run ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct End {
    /// As the runner counted.
    pub summary: Summary,
    /// In RFC 3339, if it is known.
    pub time: Option<String>,
}

/// The totals of a run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// All tests, with or without an outcome.
    pub total_tests: u64,
    /// Those that passed.
    pub passed: u64,
    /// Those that failed.
    pub failed: u64,
    /// Those that were skipped.
    pub skipped: u64,
    /// The runner's exit code.
    pub exitstatus: i64,
}

/// The result of one test.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    /// The test's full name, such as `test_fee.py::test_valid[a]`.
    pub nodeid: String,
    /// How it ended.
    pub outcome: Outcome,
    /// In seconds.
    pub duration: f64,
    /// Why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// How a test ended. An error in its set-up or tear-down is a failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Outcome {
    Passed,
    Failed,
    Skipped,
}

impl Run {
    /// A sentence for an answer from the store, whose reader may have run the tests again since.
    pub fn age_note(&self) -> String {
        let state = match &self.end {
            Some(End { time: Some(time), .. }) => format!("ended at {}", time.escape_debug()),
            Some(_) => "has ended".to_owned(),
            None => "has not finished".to_owned(),
        };
        format!("From the last recorded run, which {state}.")
    }
}

impl Outcome {
    /// Its word in files and messages.
    pub fn as_str(self) -> &'static str {
        match self {
            Outcome::Passed => "passed",
            Outcome::Failed => "failed",
            Outcome::Skipped => "skipped",
        }
    }
}
