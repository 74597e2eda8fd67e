//! The report for people: each failure with its input and the reply, then a summary.

use std::collections::BTreeMap;

use casewise::error::wording::counted;

use super::TestRun;
use crate::runner::determinism::{Comparison, Conclusion};
use crate::runner::outcome::{Diagnostic, Outcome, Status};
use crate::runner::redaction::shorten;
use crate::suite::Case;

/// Of the cases of one tool that fail in the same words, this many are shown.
const MOST_ALIKE: usize = 3;
const MOST_DIFFERENCES: usize = 20;

impl TestRun<'_> {
    /// The report for people, with a line break at its end.
    pub fn to_text(&self) -> String {
        let mut lines = self.failures();
        lines.extend(self.spared());
        lines.extend(self.stop());
        lines.extend(self.excused());
        lines.extend(self.inconclusive());
        if self.is_approved() == Some(false) {
            let fingerprint = &self.job.suite.fingerprint;
            lines.push(format!("warning: the suite was changed after its approval; its fingerprint is now {fingerprint}"));
        }
        if let Some(Ok(comparison)) = &self.comparison {
            lines.extend(determinism(comparison));
        }
        lines.push(self.totals());
        lines.iter().map(|line| self.line(line) + "\n").collect()
    }

    fn failures(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut alike = BTreeMap::<_, usize>::new();
        for (case, outcome) in self.cases() {
            let label = match outcome.status() {
                Status::Failed => "FAILED",
                Status::TimedOut => "TIMED OUT",
                Status::Cancelled => "CANCELLED",
                _ => continue,
            };
            let tool = case.call().map_or("tools/list", |(tool, _)| tool);
            let message = diagnostics(outcome).next().map_or("", |first| &first.message);
            // Each invalid case has a fault of its own, though the words are the same.
            let reason = if case.expects_rejection() { case.name.as_str() } else { "" };
            let count = alike.entry((tool, message, reason)).or_default();
            *count += 1;
            if *count <= MOST_ALIKE {
                lines.push(format!("{label} {} ({})", case.name, case.id));
                lines.extend(self.details(case, outcome).iter().map(|line| format!("  {line}")));
                lines.push(String::new());
            }
        }
        for ((tool, message, _), count) in
            alike.into_iter().filter(|(_, count)| *count > MOST_ALIKE)
        {
            lines
                .push(format!("{} of {tool}: {message}", counted(count - MOST_ALIKE, "more case")));
        }
        lines
    }

    fn details(&self, case: &Case, outcome: &Outcome) -> Vec<String> {
        let mut lines = Vec::new();
        for diagnostic in diagnostics(outcome) {
            lines.push(format!("{} [{}]", diagnostic.message, diagnostic.code));
            lines.extend(diagnostic.violations.iter().map(|each| format!("  {}", each.message)));
        }
        if let (Some((tool, _)), Some(input)) = (case.call(), self.input(case)) {
            lines.push(format!("input: {tool} {}", shorten(&input.to_string())));
        }
        lines.extend(outcome.reply.iter().map(|reply| format!("reply: {reply}")));
        let findings = self.findings(case, outcome);
        let notes = findings.iter().filter_map(|each| each.describe(case, &self.pass.catalog));
        lines.extend(notes.map(|note| format!("note: {note}")));
        let approval =
            self.job.suite.approval.as_ref().filter(|_| self.is_approved() == Some(true));
        if approval.is_some_and(|approval| approval.server_defects.contains(&case.id)) {
            lines.push("note: the approval lists this case as a defect of the server".into());
        }
        lines.extend(diagnostics(outcome).next().map(|first| format!("help: {}", first.hint)));
        lines
    }

    /// The cases that a restarting run left out, and why.
    fn spared(&self) -> impl Iterator<Item = String> {
        let mut counts = BTreeMap::<_, usize>::new();
        for (case, outcome) in
            self.cases().filter(|(_, outcome)| outcome.status() == Status::NotRun)
        {
            if let (Some((tool, _)), Some(reason)) = (case.call(), &outcome.operation.diagnostic) {
                *counts.entry((tool, &reason.message)).or_default() += 1;
            }
        }
        counts.into_iter().map(|((tool, reason), count)| {
            format!("not run: {} of {tool} ({reason})", counted(count, "case"))
        })
    }

    /// A tool that only ever said "no such file" has passed without doing its work.
    fn excused(&self) -> Vec<String> {
        let mut tools = BTreeMap::<_, (usize, Vec<&str>)>::new();
        for (case, outcome) in self.cases() {
            if let Some((tool, _)) = case.call().filter(|_| case.asserts_accepted()) {
                let (valid, errors) = tools.entry(tool).or_default();
                *valid += 1;
                errors.extend(outcome.excused_error());
            }
        }
        let mut lines = Vec::new();
        for (tool, (valid, errors)) in tools {
            if let Some(first) = errors.first() {
                lines.push(format!("  {tool}: {} of {valid}, such as {first}", errors.len()));
            }
        }
        if !lines.is_empty() {
            let title = "note: valid cases that passed with an error; real values would test more:";
            lines.insert(0, title.into());
        }
        lines
    }

    fn inconclusive(&self) -> Vec<String> {
        let mut tools = BTreeMap::<_, Vec<&str>>::new();
        for (case, _) in self.cases().filter(|(_, outcome)| outcome.is_inconclusive) {
            if let Some((tool, _)) = case.call() {
                tools.entry(tool).or_default().push(&case.name);
            }
        }
        let title = "note: invalid cases that prove nothing, since valid ones get the same error:";
        let title = (!tools.is_empty()).then(|| title.to_owned());
        let lines = tools.iter().filter_map(|(tool, names)| {
            let (count, first) = (counted(names.len(), "case"), names.first()?);
            Some(format!("  {tool}: {count}, such as \"{first}\""))
        });
        title.into_iter().chain(lines).collect()
    }

    fn totals(&self) -> String {
        let summary = self.summary();
        let others = [
            (summary.failed, "failed"),
            (summary.timed_out, "timed out"),
            (summary.cancelled, "cancelled"),
            (summary.not_run, "not run"),
        ];
        let others = others.iter().filter(|(count, _)| *count > 0);
        let others: String = others.map(|(count, word)| format!(", {count} {word}")).collect();
        let unverified = match summary.rejection_unverified {
            0 => String::new(),
            count => format!("; {} not known to come from validation", counted(count, "rejection")),
        };
        let (name, total) = (&self.job.suite.name, counted(summary.total, "case"));
        format!("{name}: {total}, {} passed{others}{unverified}", summary.passed)
    }
}

fn diagnostics(outcome: &Outcome) -> impl Iterator<Item = &Diagnostic> {
    outcome.operation.diagnostic.as_deref().into_iter().chain(outcome.failures())
}

fn determinism(comparison: &Comparison) -> Vec<String> {
    let (compared, count) = (counted(comparison.compared, "case"), comparison.differences.len());
    let mut lines = vec![match comparison.conclusion {
        Conclusion::Deterministic => format!("determinism: both runs agree on {compared}"),
        Conclusion::ConsistentWithoutReset => {
            format!(
                "determinism: both runs agree on {compared}, but only --reset-cmd gives them the same start"
            )
        }
        Conclusion::Nondeterministic => {
            format!("determinism: the runs differ in {count} of {compared}")
        }
    }];
    for difference in comparison.differences.iter().take(MOST_DIFFERENCES) {
        let change = &difference.change;
        let hint = change.hint.map(|hint| format!(" ({hint})")).unwrap_or_default();
        let place = change.path.as_deref().unwrap_or(change.kind);
        lines.push(format!("  {}: {place}{hint}", difference.case_id));
        lines.push(format!("    first:  {}", change.first_value));
        lines.push(format!("    second: {}", change.second_value));
    }
    lines
}
