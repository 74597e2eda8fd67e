//! The report for people: each cause of failure with its smallest input, then a summary.

use std::collections::BTreeMap;

use casewise::error::wording::counted;

use super::TestRun;
use crate::runner::determinism::{Comparison, Conclusion};
use crate::runner::outcome::{Basis, Outcome, Status};
use crate::runner::redaction::shorten;
use crate::suite::Case;

/// Of the other cases that fail for the same cause, this many are named.
const MOST_ALIKE: usize = 5;
const MOST_DIFFERENCES: usize = 20;

impl TestRun<'_> {
    /// The report for people, with a line break at its end.
    pub fn to_text(&self) -> String {
        let mut lines = self.failures();
        lines.extend(self.spared());
        lines.extend(self.stop());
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

    /// One finding for each cause, crashes first.
    fn failures(&self) -> Vec<String> {
        let mut places = BTreeMap::new();
        let mut causes: Vec<Vec<(&Case, &Outcome)>> = Vec::new();
        for (case, outcome) in self.cases().filter(|(_, outcome)| label(outcome).is_some()) {
            let place = *places.entry(cause(case, outcome)).or_insert(causes.len());
            causes.resize_with(causes.len().max(place + 1), Vec::new);
            causes[place].push((case, outcome));
        }
        causes.sort_by_key(|alike| !alike[0].1.is_crash());
        let mut lines = Vec::new();
        for mut alike in causes {
            alike.sort_by_cached_key(|(case, _)| {
                case.call().map(|(_, input)| serde_json::json!(input).to_string().len())
            });
            let ((case, outcome), others) = (alike[0], &alike[1..]);
            lines.push(format!(
                "{} {} ({})",
                label(outcome).unwrap_or_default(),
                case.name,
                case.id
            ));
            lines.extend(self.details(case, outcome).iter().map(|line| format!("  {line}")));
            let named = others.iter().take(MOST_ALIKE);
            lines.extend(named.map(|(other, _)| format!("  also: {}", shorten(&other.name))));
            if let rest @ 1.. = others.len().saturating_sub(MOST_ALIKE) {
                lines.push(format!("  and {}", counted(rest, "more case")));
            }
            lines.push(String::new());
        }
        lines
    }

    fn details(&self, case: &Case, outcome: &Outcome) -> Vec<String> {
        let mut lines = Vec::new();
        for diagnostic in outcome.diagnostics() {
            lines.push(format!("{} [{}]", diagnostic.message, diagnostic.code));
            lines.extend(diagnostic.violations.iter().map(|each| format!("  {}", each.message)));
        }
        if let Some((tool, listed)) = case.call() {
            let input = self.input(outcome.renewed.as_ref().unwrap_or(listed));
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
        lines.extend(outcome.diagnostics().next().map(|first| format!("help: {}", first.hint)));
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

    /// For each tool, how many cases show nothing, and the commonest reason.
    fn inconclusive(&self) -> Vec<String> {
        let mut tools = BTreeMap::<_, BTreeMap<&str, Vec<&Outcome>>>::new();
        let mut hint = None;
        for (case, outcome) in self.cases().filter(|(_, it)| it.status() == Status::Skipped) {
            if let (Some((tool, _)), Some(doubt)) = (case.call(), outcome.doubt()) {
                tools.entry(tool).or_default().entry(&doubt.message).or_default().push(outcome);
                hint = Some(format!("  help: {}", doubt.hint));
            }
        }
        let lines = tools.iter().filter_map(|(tool, reasons)| {
            let count = counted(reasons.values().map(Vec::len).sum(), "case");
            let (reason, alike) = reasons.iter().max_by_key(|(_, alike)| alike.len())?;
            let reply =
                alike[0].reply.as_ref().filter(|_| alike[0].is_control_accepted != Some(false));
            let reply = reply.map(|reply| format!(" ({reply})")).unwrap_or_default();
            let share =
                if reasons.len() > 1 { format!(" {} of them", alike.len()) } else { String::new() };
            Some(format!("  {tool}: {count},{share} as {reason}{reply}"))
        });
        let title = hint.is_some().then(|| "skipped as inconclusive:".to_owned());
        title.into_iter().chain(lines).chain(hint).collect()
    }

    fn totals(&self) -> String {
        let summary = self.summary();
        let others = [
            (summary.failed, "failed"),
            (summary.skipped, "skipped"),
            (summary.timed_out, "timed out"),
            (summary.cancelled, "cancelled"),
            (summary.not_run, "not run"),
        ];
        let others = others.iter().filter(|(count, _)| *count > 0);
        let others: String = others.map(|(count, word)| format!(", {count} {word}")).collect();
        let is_unproven = |it: &&Outcome| {
            it.basis == Basis::Unverified && it.is_control_accepted.is_none() && !it.is_failed()
        };
        let unverified = match self.pass.outcomes.iter().filter(is_unproven).count() {
            0 => String::new(),
            count => format!("; {} not known to come from validation", counted(count, "rejection")),
        };
        let (name, total) = (&self.job.suite.name, counted(summary.total, "case"));
        format!("{name}: {total}, {} passed{others}{unverified}", summary.passed)
    }
}

/// None for a case that is no finding.
fn label(outcome: &Outcome) -> Option<&'static str> {
    match outcome.status() {
        Status::Failed => Some("FAILED"),
        Status::TimedOut => Some("TIMED OUT"),
        Status::Cancelled => Some("CANCELLED"),
        _ => None,
    }
}

/// What the failures with one cause share: the tool, what is wrong, and an exception's own words.
fn cause<'a>(case: &'a Case, outcome: &'a Outcome) -> (Option<&'a str>, Vec<&'a str>, String) {
    let mut messages = Vec::new();
    for diagnostic in outcome.diagnostics() {
        messages.push(diagnostic.message.as_str());
        messages.extend(diagnostic.violations.iter().map(|violation| violation.path.as_str()));
    }
    let is_generated = case.asserts_accepted() || case.asserts_rejected();
    let reply = outcome.reply.as_deref().filter(|_| outcome.is_crash() || !is_generated);
    // What an exception quotes, and its numbers, are mostly the input's.
    let unquoted = reply.unwrap_or_default().split(['\'', '"']).step_by(2);
    let words = unquoted.flat_map(str::chars).filter(|c| c.is_alphabetic()).collect();
    (case.call().map(|(tool, _)| tool), messages, words)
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
