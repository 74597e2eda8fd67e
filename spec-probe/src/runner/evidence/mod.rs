//! Decides whether an error in reply to valid input is a fault.
//!
//! A schema cannot say which files or users exist, so a tool may rightly refuse made-up input.
//! A refusal fails its case only on evidence: its own wording ([`marks`]), or what the tool did
//! with the other valid cases ([`trials`]).

pub(super) mod marks;
mod parts;
#[cfg(test)]
mod tests;
mod trials;

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use self::parts::{Part, Standing};
use self::trials::{Fault, Trial};
use super::catalog::Catalog;
use super::check::{RELAX, Reply};
use super::outcome::{Diagnostic, Outcome, Status, Step};
use super::veil::{REDACTED, is_secret_key, shorten};
use crate::suite::{Assertion, Case, ErrorRule, Suite};

/// How much of an error is kept until the end of the run.
const KEPT_BYTES: usize = 1000;

/// An error in reply to valid input. It is for weighing only, since it may hold secrets.
struct Refusal {
    text: String,
    blames_parameters: bool,
}

/// A valid case that was answered.
struct Entry<'a> {
    case: usize,
    input: &'a Map<String, Value>,
    refusal: Option<Refusal>,
}

/// The replies to a run's valid cases, by tool.
#[derive(Default)]
pub(super) struct Evidence<'a> {
    tools: BTreeMap<&'a str, Vec<Entry<'a>>>,
}

impl<'a> Evidence<'a> {
    pub fn add(&mut self, index: usize, case: &'a Case, reply: &Reply) {
        let is_valid = case.assertions.iter().any(|each| matches!(each, Assertion::Accepted(_)));
        let Some((tool, input)) = case.call().filter(|_| is_valid) else { return };
        let refusal = match reply.is_error() {
            false => None,
            // A fault that is already known would only blur the pattern of the others.
            true if marks::fault(reply, tool).is_some() => return,
            true => {
                let text = reply.text();
                let text = text[..text.floor_char_boundary(KEPT_BYTES)].to_owned();
                Some(Refusal { text, blames_parameters: marks::blames_parameters(reply) })
            }
        };
        self.tools.entry(tool).or_default().push(Entry { case: index, input, refusal });
    }

    /// Fails the cases whose refusal the evidence shows to be a fault.
    pub fn settle(self, suite: &Suite, catalog: &Catalog, outcomes: &mut [Outcome]) {
        for (name, entries) in self.tools {
            if entries.iter().all(|entry| entry.refusal.is_none()) {
                continue;
            }
            let tool = catalog.get(name);
            let schema = tool.map_or(&Value::Null, |tool| tool.input_schema());
            let trials: Vec<_> = entries
                .iter()
                .map(|entry| Trial {
                    parts: parts::of(entry.input, schema),
                    refusal: entry.refusal.as_ref(),
                })
                .collect();
            let validator = tool.and_then(|tool| tool.input_validator());
            for (entry, fault) in entries.iter().zip(trials::weigh(&trials)) {
                let is_outdated = entry.refusal.is_some()
                    && (catalog.lacks(name)
                        || validator.is_some_and(|it| !it.is_valid(&entry.input.clone().into())));
                let diagnostic = || match &fault {
                    _ if is_outdated => Some(outdated()),
                    fault => fault.as_ref().map(describe),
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

fn outdated() -> Diagnostic {
    let message = "the server refuses this input, and no longer lists a tool that allows it";
    Diagnostic::new(
        "VALID_INPUT_REFUSED",
        message,
        "if that change is meant, write the suite again",
    )
}

fn describe(fault: &Fault) -> Diagnostic {
    let show = |part: &Part| match (part.standing, part.path.split('.').any(is_secret_key)) {
        (Standing::Limit(keyword), _) => format!("`{}` at its {keyword}", part.path),
        (_, true) => format!("`{}` {REDACTED}", part.path),
        (_, false) => format!("`{}` {}", part.path, shorten(&part.value)),
    };
    let message = match fault {
        Fault::InvalidParams => "input that the schema allows is called invalid (-32602)".into(),
        Fault::Limits(parts) => {
            let limits: Vec<_> = parts.iter().map(|part| show(part)).collect();
            format!("{} is refused, while values inside are accepted", limits.join(" or "))
        }
        Fault::Named(part) => format!("{} is refused, while other values are accepted", show(part)),
        Fault::Pair(a, b) => {
            format!("{} with {} is refused, while each is accepted alone", show(a), show(b))
        }
    };
    Diagnostic::new("VALID_INPUT_REFUSED", message, RELAX)
}
