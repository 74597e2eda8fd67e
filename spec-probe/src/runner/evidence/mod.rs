//! Decides whether an error in reply to valid input is a fault.
//!
//! A schema cannot say which files or users exist, so a tool may rightly refuse made-up input.
//! A refusal fails its case only on evidence: its own wording ([`marks`]), or what the tool did
//! with the other valid cases ([`trials`]).

mod combinations;
mod exceptions;
mod limits;
pub(super) mod marks;
mod parts;
mod record;
#[cfg(test)]
mod tests;
mod trials;
mod wording;

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use self::parts::{Part, Standing};
use self::record::Record;
use self::trials::Fault;
use super::catalog::Catalog;
use super::check::Reply;
use super::outcome::{Diagnostic, Outcome, Status, Step};
use super::veil::{is_secret_key, shorten};
use crate::connection::REDACTED;
use crate::suite::{Assertion, Case, ErrorRule, Suite};

/// How much of an error is kept until the end of the run.
const KEPT_BYTES: usize = 1000;

/// An error in reply to a case. It is for weighing only, since it may hold secrets.
struct Refusal {
    text: String,
    blames_parameters: bool,
}

/// A case that was answered.
struct Entry<'a> {
    case: usize,
    input: &'a Map<String, Value>,
    refusal: Option<Refusal>,
}

/// The cases of one tool. Of the invalid ones, only those that got an error.
#[derive(Default)]
struct Entries<'a> {
    valid: Vec<Entry<'a>>,
    invalid: Vec<Entry<'a>>,
}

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
                Refusal { text, blames_parameters: marks::blames_parameters(reply, tool) }
            });
            Entry { case: index, input, refusal }
        };
        if case.asserts_accepted() {
            // A fault that is already known would only blur the pattern of the others.
            if !reply.is_error() || marks::fault(reply, tool, input).is_none() {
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
            let record = Record::new(&entries, tool.map_or(&Value::Null, |it| it.input_schema()));
            for (entry, is_idle) in entries.invalid.iter().zip(record.idle_rejections()) {
                let outcome = &mut outcomes[entry.case];
                outcome.is_inconclusive = is_idle && outcome.status() == Status::Passed;
            }
            let validator = tool.and_then(|tool| tool.input_validator());
            for (entry, fault) in entries.valid.iter().zip(trials::weigh(&record)) {
                let is_outdated = entry.refusal.is_some()
                    && (catalog.lacks(name)
                        || validator.is_some_and(|it| !it.is_valid(&entry.input.clone().into())));
                let diagnostic = || match &fault {
                    _ if is_outdated => Some(outdated()),
                    fault => fault.as_ref().map(|fault| refused(&describe(fault), name)),
                };
                let assertions = &suite.cases[entry.case].assertions;
                for (assertion, step) in assertions.iter().zip(&mut outcomes[entry.case].assertions)
                {
                    if let Assertion::Accepted(own) = assertion
                        && step.status == Status::Passed
                        && suite.additions.error_rule(name, *own) == ErrorRule::Judged
                        && let Some(diagnostic) = diagnostic()
                    {
                        *step = Step::with(Status::Failed, diagnostic);
                    }
                }
            }
        }
    }
}

/// A refusal that counts as a fault, with the setting that would allow it.
fn refused(message: &str, tool: &str) -> Diagnostic {
    let tool = Value::from(tool);
    let hint = format!(
        "if the tool is right to refuse this, say so in its schema, or merge this into the \
         suite's \"casewise\": {{\"tools\": {{{tool}: {{\"errors\": \"deliberate\"}}}}}}"
    );
    Diagnostic::new("VALID_INPUT_REFUSED", message, hint)
}

fn outdated() -> Diagnostic {
    let message = "the server refuses this input, and no longer lists a tool that allows it";
    Diagnostic::new(
        "VALID_INPUT_REFUSED",
        message,
        "if that change is meant, write the suite again",
    )
}

fn describe(fault: &Fault) -> String {
    let show = |part: &Part| match (part.standing, part.path.split('.').any(is_secret_key)) {
        (Standing::Limit(keyword), _) => format!("`{}` at its {keyword}", part.path),
        (_, true) => format!("`{}` {REDACTED}", part.path),
        (_, false) => format!("`{}` {}", part.path, shorten(&part.value)),
    };
    match fault {
        Fault::InvalidParams => "input that the schema allows is called invalid (-32602)".into(),
        Fault::Limits(parts) => {
            let mut limits: Vec<_> = parts.iter().map(|part| show(part)).collect();
            limits.dedup();
            format!("{} is refused, while values inside are accepted", limits.join(" or "))
        }
        Fault::Named(part) => format!("{} is refused, while other values are accepted", show(part)),
        Fault::Absent(part) => {
            format!(
                "input without `{}` is refused, though the schema does not require it",
                part.path
            )
        }
        Fault::Pair([a, b]) => {
            format!("{} with {} is refused, while each is accepted alone", show(a), show(b))
        }
    }
}
