//! The report for CI tools.

use casewise_runs::junit::{self, Details, Verdict};

use super::TestRun;
use crate::runner::outcome::{Diagnostic, Outcome, Status};

impl TestRun<'_> {
    pub(super) fn to_junit(&self) -> String {
        let suite = self.job.suite;
        let cases = self.cases().map(|(case, outcome)| junit::Case {
            name: self.redact(&case.name),
            classname: self.redact(&suite.id),
            verdict: self.verdict(outcome),
        });
        let system_out = self.stop().map(|stop| self.redact(&stop));
        junit::Report { name: self.redact(&suite.name), cases: cases.collect(), system_out }
            .to_xml()
    }

    fn verdict(&self, outcome: &Outcome) -> Verdict {
        let details = |diagnostics: &[&Diagnostic]| {
            let accounts: Vec<_> = diagnostics.iter().map(|each| account(each)).collect();
            let messages: Vec<_> = diagnostics.iter().map(|each| each.message.as_str()).collect();
            let reply = outcome.reply.as_ref().map(|reply| format!(" (reply: {reply})"));
            Details {
                kind: diagnostics.first().map_or("", |first| first.code).into(),
                message: self.line(&(messages.join("; ") + &reply.unwrap_or_default())),
                text: self.redact(&accounts.join("\n\n")),
            }
        };
        match (outcome.status(), &outcome.operation.diagnostic) {
            (Status::Passed, _) => Verdict::Passed,
            (Status::Skipped, _) => {
                Verdict::Inconclusive(details(&Vec::from_iter(outcome.doubt())))
            }
            (Status::Cancelled | Status::NotRun, _) => Verdict::Skipped,
            (_, Some(diagnostic)) => Verdict::Error(details(&[diagnostic])),
            (_, None) => Verdict::Failure(details(&outcome.failures().collect::<Vec<_>>())),
        }
    }
}

/// Paragraphs: the message, the values, the violations and the hint.
fn account(diagnostic: &Diagnostic) -> String {
    let values = [("expected:", &diagnostic.expected), ("actual:  ", &diagnostic.actual)];
    let values =
        values.iter().filter_map(|(label, value)| Some(format!("{label} {}", value.as_ref()?)));
    let violations = diagnostic.violations.iter().map(|violation| violation.message.as_str());
    let mut paragraphs = vec![
        diagnostic.message.clone(),
        values.collect::<Vec<_>>().join("\n"),
        violations.collect::<Vec<_>>().join("\n"),
        format!("→ {}", diagnostic.hint),
    ];
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n")
}
