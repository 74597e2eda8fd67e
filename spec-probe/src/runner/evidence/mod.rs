//! Decides whether an error in reply to valid input is a fault.
//!
//! A schema cannot say which files or users exist, so a tool may rightly refuse made-up input.
//! A refusal fails its case only on evidence: its own wording ([`wording`]), or what the tool did
//! with the other valid cases ([`trials`]).

mod combinations;
mod limits;
mod parts;
mod record;
#[cfg(test)]
mod tests;
mod trials;
mod wording;

use std::collections::BTreeMap;

use serde_json::Value;

use self::parts::{Part, Standing};
use self::record::{Entries, Entry, ToolHistory};
use self::trials::WrongRefusal;
use self::wording::Refusal;
use super::catalog::Catalog;
use super::outcome::{Diagnostic, Outcome, Status, StepResult};
use super::phrases::{self, refused};
use super::redaction::{is_secret_key, shorten};
use super::reply::Reply;
use crate::connection::REDACTED;
use crate::suite::{Assertion, Case, ErrorRule, Suite};

/// How much of an error is kept until the end of the run.
const KEPT_BYTES: usize = 1000;

/// The replies to a run's `accepted` and `rejected` cases, by tool.
#[derive(Default)]
pub(super) struct Evidence<'a> {
    tools: BTreeMap<&'a str, Entries<'a>>,
}

impl<'a> Evidence<'a> {
    pub fn add(&mut self, index: usize, case: &'a Case, reply: &Reply) {
        let Some((tool, input)) = case.call() else { return };
        let entry = || {
            let refusal = reply.is_error().then(|| {
                let text = reply.text();
                let text = text[..text.floor_char_boundary(KEPT_BYTES)].to_owned();
                Refusal { text, blames_parameters: phrases::blames_parameters(reply, tool) }
            });
            Entry { case: index, input, refusal }
        };
        if case.asserts_accepted() {
            // A fault that is already known would only blur the pattern of the others.
            if !reply.is_error() || phrases::evident_fault(reply, tool, input).is_none() {
                self.tools.entry(tool).or_default().valid.push(entry());
            }
        } else if case.asserts_rejected() && reply.is_error() {
            self.tools.entry(tool).or_default().invalid.push(entry());
        }
    }

    /// Fails the cases whose refusal the evidence shows to be a fault.
    pub fn settle(self, suite: &Suite, catalog: &Catalog, outcomes: &mut [Outcome]) {
        for (name, entries) in self.tools {
            if entries.valid.iter().all(|entry| entry.refusal.is_none()) {
                continue;
            }
            let tool = catalog.get(name);
            let record =
                ToolHistory::new(&entries, tool.map_or(&Value::Null, |it| it.input_schema()));
            for (entry, is_idle) in entries.invalid.iter().zip(record.idle_rejections()) {
                let outcome = &mut outcomes[entry.case];
                outcome.is_inconclusive = is_idle && outcome.status() == Status::Passed;
            }
            for (entry, fault) in entries.valid.iter().zip(trials::weigh(&record)) {
                let case = &suite.cases[entry.case];
                let is_outdated = entry.refusal.is_some() && !allows(catalog, name, entry);
                for (assertion, step) in
                    case.assertions.iter().zip(&mut outcomes[entry.case].assertions)
                {
                    let Assertion::Accepted(own) = assertion else { continue };
                    let rule = suite.additions.error_rule(name, *own);
                    if rule != ErrorRule::Judged || step.status != Status::Passed {
                        continue;
                    }
                    if is_outdated {
                        *step = StepResult::with(Status::Failed, outdated());
                    } else if let Some(fault) = &fault {
                        *step = StepResult::with(Status::Failed, refused(&describe(fault), name));
                    }
                }
            }
        }
    }
}

/// Whether the server still lists the tool, with a schema that allows the input. Doubt says yes.
fn allows(catalog: &Catalog, tool: &str, entry: &Entry) -> bool {
    let schema = catalog.get(tool).and_then(|tool| tool.input_validator());
    !catalog.lacks(tool) && schema.is_none_or(|schema| schema.is_valid(&entry.input.clone().into()))
}

fn outdated() -> Diagnostic {
    let message = "the server refuses this input, and no longer lists a tool that allows it";
    let hint = "if that change is meant, write the suite again";
    Diagnostic::new("VALID_INPUT_REFUSED", message, hint)
}

fn describe(fault: &WrongRefusal) -> String {
    let show = |part: &Part| match (part.standing, part.path.split('.').any(is_secret_key)) {
        (Standing::Limit(keyword), _) => format!("`{}` at its {keyword}", part.path),
        (_, true) => format!("`{}` {REDACTED}", part.path),
        (_, false) => format!("`{}` {}", part.path, shorten(&part.value)),
    };
    match fault {
        WrongRefusal::InvalidParams => {
            "input that the schema allows is called invalid (-32602)".into()
        }
        WrongRefusal::Limits(parts) => {
            let mut limits: Vec<_> = parts.iter().map(|part| show(part)).collect();
            limits.dedup();
            format!("{} is refused, while values inside are accepted", limits.join(" or "))
        }
        WrongRefusal::Named(part) => {
            format!("{} is refused, while other values are accepted", show(part))
        }
        WrongRefusal::Absent(part) => {
            format!(
                "input without `{}` is refused, though the schema does not require it",
                part.path
            )
        }
        WrongRefusal::Pair([a, b]) => {
            format!("{} with {} is refused, while each is accepted alone", show(a), show(b))
        }
    }
}
