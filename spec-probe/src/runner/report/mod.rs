//! A finished run, and the three ways to read it: text, JSON and JUnit.

mod json;
mod junit;
mod junit_file;
mod stderr;
mod text;

use casewise::error::wording::printable_line;
use serde::Serialize;
use serde_json::Value;

pub use junit_file::JunitFile;

use super::determinism::Compared;
use super::findings::{self, Finding};
use super::job::Job;
use super::outcome::{Basis, Outcome, Status};
use super::pass::Pass;
use super::redaction::Redactor;
use crate::suite::{Case, Input};

/// What came of running a suite. None of its texts holds a secret.
pub struct TestRun<'a> {
    pub(super) job: Job<'a>,
    pub(super) pass: Pass,
    pub(super) comparison: Option<Compared>,
    pub(super) session_notes: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    total: usize,
    passed: usize,
    failed: usize,
    #[serde(skip_serializing_if = "is_zero")]
    skipped: usize,
    timed_out: usize,
    cancelled: usize,
    not_run: usize,
    rejection_unverified: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl TestRun<'_> {
    /// Whether every case passed, or was inconclusive. Approval and determinism have no say in it.
    pub fn is_passed(&self) -> bool {
        self.pass.is_passed()
    }

    fn cases(&self) -> impl Iterator<Item = (&Case, &Outcome)> {
        self.job.suite.cases.iter().zip(&self.pass.outcomes)
    }

    fn summary(&self) -> Summary {
        let outcomes = &self.pass.outcomes;
        let count = |status| outcomes.iter().filter(|outcome| outcome.status() == status).count();
        Summary {
            total: outcomes.len(),
            passed: count(Status::Passed),
            failed: count(Status::Failed),
            skipped: count(Status::Skipped),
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
            Status::Passed | Status::Skipped => Vec::new(),
            _ => findings::find(case, &self.pass.catalog),
        }
    }

    /// Whether the suite is as it was approved, if it was.
    fn is_approved(&self) -> Option<bool> {
        let suite = self.job.suite;
        suite.approval.as_ref().map(|approval| approval.fingerprint == suite.fingerprint)
    }

    fn stop(&self) -> Option<String> {
        let remark = self.pass.remark.as_ref().map(|remark| format!(", and {remark}"));
        Some(self.pass.stop.as_ref()?.describe() + &remark.unwrap_or_default())
    }

    /// An input, without its secrets. As in MCPeak, an equal value under another key stays.
    fn input(&self, input: &Input) -> Value {
        Redactor::new(self.job.target.secrets()).value(&input.clone().into())
    }

    fn redact(&self, text: &str) -> String {
        self.job.target.secrets().redact(text)
    }

    /// Any text as one line that is safe on a terminal.
    fn line(&self, text: &str) -> String {
        printable_line(&self.redact(text))
    }
}
