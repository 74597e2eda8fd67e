//! Decides what a refusal shows, once all of a tool's cases have run.
//!
//! A schema cannot say which files or users exist, so a refusal counts only beside a valid input
//! that was accepted: the case's control, or where it lists none, another case of the tool. A valid
//! case must also have a value to blame ([`blame`]). Any other refusal is inconclusive.

mod blame;
mod combinations;
mod history;
mod parts;
mod replies;
mod settlement;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use self::replies::ToolEvidence;
use self::settlement::Settlement;
use super::catalog::Catalog;
use super::exchange::Exchange;
use super::outcome::Outcome;
use super::redaction::Redactor;
use crate::suite::{Case, Suite};

/// The replies to a run's calls, by tool.
#[derive(Default)]
pub(super) struct Evidence<'a> {
    tools: BTreeMap<&'a str, ToolEvidence<'a>>,
}

impl<'a> Evidence<'a> {
    /// Takes note of what the case at `index` was answered.
    pub fn add(&mut self, index: usize, case: &'a Case, exchange: Exchange, redactor: &Redactor) {
        if let Some((name, _)) = case.call() {
            self.tools.entry(name).or_default().add(index, case, exchange, redactor);
        }
    }

    /// Turns each refusal that has passed so far into a failure or a skip, unless it is proven right.
    pub fn settle(self, suite: &Suite, catalog: &Catalog, outcomes: &mut [Outcome]) {
        for (name, tool) in self.tools.into_iter().filter(|(_, tool)| !tool.refusals.is_empty()) {
            Settlement { name, suite, catalog }.settle(tool, outcomes);
        }
    }
}
