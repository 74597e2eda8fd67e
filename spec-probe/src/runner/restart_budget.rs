//! How long a run that restarts its server goes on through crashes and timeouts.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::suite::{Case, Input};

/// What a timeout costs, against 1 for a crash, which takes far less time.
const TIMEOUT_COST: u32 = 5;
/// Without a reply in between, a tool may time out 4 times or crash 20 times.
const TOOL_BUDGET: u32 = 4 * TIMEOUT_COST;
/// The same for the whole server: 6 timeouts, or 30 crashes.
const SERVER_BUDGET: u32 = 6 * TIMEOUT_COST;

#[derive(Default)]
pub(super) struct RestartBudget<'a> {
    /// A tool's valid and invalid cases are counted apart, as they seldom reach the same code.
    tools: BTreeMap<(&'a str, bool), History<'a>>,
    spent: u32,
}

#[derive(Default)]
struct History<'a> {
    spent: u32,
    answered: Vec<&'a Input>,
    timeouts: usize,
    /// The arguments that all of the calls that timed out have in common.
    common: Vec<(&'a String, &'a Value)>,
    /// Two calls or more have timed out, and no call with the common arguments was answered.
    is_explained: bool,
}

impl<'a> RestartBudget<'a> {
    /// Why the case is not worth the wait, if it is not.
    pub fn objection(&self, case: &'a Case) -> Option<&'static str> {
        let (tool, input) = case.call()?;
        let history = self.tools.get(&(tool, case.expects_rejection()))?;
        if history.spent >= TOOL_BUDGET {
            Some("the tool crashed or timed out too often in a row")
        } else if history.is_explained && history.has_common(input) {
            Some("it has the values that the tool's calls which timed out have in common")
        } else {
            None
        }
    }

    pub fn is_spent(&self) -> bool {
        self.spent >= SERVER_BUDGET
    }

    pub fn answered(&mut self, case: &'a Case) {
        self.spent = 0;
        if let Some((history, input)) = self.history(case) {
            history.spent = 0;
            history.answered.push(input);
        }
    }

    pub fn crashed(&mut self, case: &'a Case) {
        self.spent += 1;
        if let Some((history, _)) = self.history(case) {
            history.spent += 1;
        }
    }

    pub fn timed_out(&mut self, case: &'a Case) {
        self.spent += TIMEOUT_COST;
        let Some((history, input)) = self.history(case) else { return };
        history.spent += TIMEOUT_COST;
        history.timeouts += 1;
        if history.timeouts == 1 {
            history.common = input.iter().collect();
            return;
        }
        history.common.retain(|&(key, value)| input.get(key) == Some(value));
        history.is_explained = !history.common.is_empty()
            && !history.answered.iter().any(|input| history.has_common(input));
    }

    fn history(&mut self, case: &'a Case) -> Option<(&mut History<'a>, &'a Input)> {
        let (tool, input) = case.call()?;
        Some((self.tools.entry((tool, case.expects_rejection())).or_default(), input))
    }
}

impl History<'_> {
    fn has_common(&self, input: &Input) -> bool {
        self.common.iter().all(|&(key, value)| input.get(key) == Some(value))
    }
}
