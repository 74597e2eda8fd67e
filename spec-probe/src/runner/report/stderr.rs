//! What a run says on standard error, whatever the format of its report.

use std::collections::BTreeSet;

use super::TestRun;
use crate::runner::ending::{Ending, describe_process, is_abnormal};

impl TestRun<'_> {
    /// What comes before the report: how the server's processes ended, and what they printed.
    pub fn diagnostics(&self) -> String {
        let mut text = String::new();
        let is_shown_anyway = |early: &Ending| {
            let count = self.job.settings.stderr_lines;
            let shown = self.pass.endings.iter().map(|it| it.diagnostics.stderr_tail(count));
            let shown: BTreeSet<_> = shown.flatten().collect();
            early.diagnostics.stderr_tail(count).iter().all(|line| shown.contains(line))
        };
        let early = self.pass.first_failure.iter().filter(|early| !is_shown_anyway(early));
        for ending in early.chain(&self.pass.endings) {
            let is_wanted = !self.is_passed() || is_abnormal(&ending.diagnostics);
            let lines = if is_wanted { self.job.settings.stderr_lines } else { 0 };
            let account = describe_process(&ending.diagnostics, lines);
            if !account.is_empty() {
                let when = ending.case_id.as_ref().map(|id| format!(", up to {}", self.line(id)));
                text += &format!("Server diagnostics{}\n{account}", when.unwrap_or_default());
            }
        }
        self.job.redactor.text(text.trim_end())
    }

    /// What comes after the report: what was not tested, and what came of the HTTP session.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(Err(reason)) = &self.comparison {
            notes.push(
                self.job.redactor.text(&format!("warning: determinism was not checked: {reason}")),
            );
        }
        notes.extend_from_slice(&self.session_notes);
        notes
    }
}
