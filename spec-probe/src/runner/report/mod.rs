//! A finished run, and the three ways to read it: text, JSON and JUnit.

mod json;
mod junit;
mod text;

use serde::Serialize;
use serde_json::Value;

pub use junit::JunitFile;

use super::findings::{self, Finding};
use super::outcome::{Basis, Outcome, Status};
use super::pass::Pass;
use super::veil::Veil;
use super::{Compared, Runner};
use crate::connection::Diagnostics;
use crate::suite::Case;

/// What came of running a suite. None of its texts holds a secret.
pub struct TestRun<'a> {
    pub(super) runner: Runner<'a>,
    pub(super) pass: Pass,
    pub(super) comparison: Compared,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    total: usize,
    passed: usize,
    failed: usize,
    timed_out: usize,
    cancelled: usize,
    not_run: usize,
    rejection_unverified: usize,
}

impl TestRun<'_> {
    /// Whether every case passed. Approval and determinism have no say in it.
    pub fn is_passed(&self) -> bool {
        self.pass.outcomes.iter().all(|outcome| outcome.status() == Status::Passed)
    }

    /// What belongs on standard error: how the server's processes ended, and what they printed.
    pub fn diagnostics(&self) -> String {
        let Runner { suite, target, settings } = self.runner;
        let mut text = String::new();
        for ending in &self.pass.endings {
            let diagnostics = &ending.diagnostics;
            let is_wanted = !self.is_passed() || is_abnormal(diagnostics);
            let lines = if is_wanted { settings.stderr_lines } else { 0 };
            let account = describe_process(diagnostics, lines);
            if !account.is_empty() {
                let when = ending.case_id.as_ref().map(|id| format!(", up to {}", self.line(id)));
                text += &format!("Server diagnostics{}\n{account}", when.unwrap_or_default());
            }
        }
        if let Some(Err(reason)) = &self.comparison {
            text += &format!("warning: determinism was not checked: {reason}\n");
        }
        if text.is_empty() {
            return text;
        }
        Veil::new(target.secrets()).with_inputs_of(suite).text(text.trim_end())
    }

    fn cases(&self) -> impl Iterator<Item = (&Case, &Outcome)> {
        self.runner.suite.cases.iter().zip(&self.pass.outcomes)
    }

    fn summary(&self) -> Summary {
        let outcomes = &self.pass.outcomes;
        let count = |status| outcomes.iter().filter(|outcome| outcome.status() == status).count();
        Summary {
            total: outcomes.len(),
            passed: count(Status::Passed),
            failed: count(Status::Failed),
            timed_out: count(Status::TimedOut),
            cancelled: count(Status::Cancelled),
            not_run: count(Status::NotRun),
            rejection_unverified: outcomes
                .iter()
                .filter(|it| it.basis == Basis::Unverified)
                .count(),
        }
    }

    fn findings(&self, case: &Case, outcome: &Outcome) -> Vec<Finding> {
        match outcome.status() {
            Status::Passed => Vec::new(),
            _ => findings::find(case, &self.pass.catalog),
        }
    }

    /// Whether the suite is as it was approved, if it was.
    fn is_approved(&self) -> Option<bool> {
        let suite = self.runner.suite;
        suite.approval.as_ref().map(|approval| approval.fingerprint == suite.fingerprint)
    }

    fn stop(&self) -> Option<String> {
        let remark = self.pass.remark.as_ref().map(|remark| format!(", and {remark}"));
        Some(self.pass.stop.as_ref()?.describe() + &remark.unwrap_or_default())
    }

    /// A case's input, without its secrets.
    fn input(&self, case: &Case) -> Option<Value> {
        Some(Veil::new(self.runner.target.secrets()).value(&case.call()?.1.clone().into()))
    }

    fn redact(&self, text: &str) -> String {
        self.runner.target.secrets().redact(text)
    }

    /// Any text as one line that is safe on a terminal.
    fn line(&self, text: &str) -> String {
        crate::connection::printable(&self.redact(text))
    }
}

/// Our own signals end a server that is slow to leave.
fn is_abnormal(diagnostics: &Diagnostics) -> bool {
    diagnostics.crashed() || diagnostics.exit_code.is_some_and(|code| code != 0)
}

/// With no lines of standard error asked for, only noise on standard output is left to tell.
pub(super) fn describe_process(diagnostics: &Diagnostics, stderr_lines: usize) -> String {
    let ending = match (diagnostics.exit_code, &diagnostics.signal) {
        _ if stderr_lines == 0 || !is_abnormal(diagnostics) => String::new(),
        (Some(code), _) => format!("Exit code: {code}\n"),
        (_, signal) => format!("Signal: {}\n", signal.as_deref().unwrap_or_default()),
    };
    ending + &diagnostics.describe(stderr_lines)
}
