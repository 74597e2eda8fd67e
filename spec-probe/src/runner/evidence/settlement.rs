//! Gives each of a tool's refusals its result: it stays passed, fails, or is skipped as inconclusive.

use serde_json::Value;

use super::blame::{self, WrongRefusal};
use super::history::ToolHistory;
use super::parts::{Part, Standing};
use super::replies::{Refusal, ToolEvidence};
use crate::connection::REDACTED;
use crate::runner::catalog::Catalog;
use crate::runner::outcome::{Diagnostic, Outcome, Status, StepResult};
use crate::runner::phrases::refused;
use crate::runner::redaction::{is_secret_key, shorten};
use crate::suite::{Assertion, Case, ErrorRule, Suite};

const REAL_VALUES: &str =
    "give real values with `casewise server suite --example NAME=VALUE`, or put them in the suite";

pub(super) struct Settlement<'a> {
    /// The tool's name.
    pub name: &'a str,
    pub suite: &'a Suite,
    pub catalog: &'a Catalog,
}

impl Settlement<'_> {
    pub fn settle(&self, tool: ToolEvidence, outcomes: &mut [Outcome]) {
        let schema = self.catalog.get(self.name).map_or(&Value::Null, |it| it.input_schema());
        let history = ToolHistory::new(&tool.entries, schema);
        let faults = blame::weigh(&history);
        let never_works = tool.was_tried && !tool.has_succeeded;
        for refusal in &tool.refusals {
            let (case, outcome) = (&self.suite.cases[refusal.case], &mut outcomes[refusal.case]);
            let fault = refusal.entry.and_then(|entry| faults[entry].as_ref());
            for (assertion, step) in case.assertions.iter().zip(&mut outcome.assertions) {
                if step.status == Status::Passed
                    && let Some(verdict) = self.verdict(assertion, refusal, fault, never_works)
                {
                    *step = verdict;
                }
            }
        }
        self.fail_once(tool.refusals, never_works, outcomes);
    }

    /// The result that replaces a passed assertion's, or `None` if the pass stands.
    fn verdict(
        &self,
        assertion: &Assertion,
        refusal: &Refusal,
        fault: Option<&WrongRefusal>,
        never_works: bool,
    ) -> Option<StepResult> {
        let idle = never_works.then_some("no call of the tool was accepted");
        let doubt = refusal.doubt.as_deref().or(idle);
        let reason = match assertion {
            Assertion::Rejected => doubt?,
            Assertion::Accepted(_) if !self.is_judged(assertion) => {
                doubt.filter(|_| refusal.is_control_refused)?
            }
            Assertion::Accepted(_) if !self.is_allowed(&self.suite.cases[refusal.case]) => {
                return Some(StepResult::with(Status::Failed, outdated()));
            }
            Assertion::Accepted(_) => match fault {
                Some(fault) => {
                    let diagnostic = refused(&describe(fault), self.name);
                    return Some(StepResult::with(Status::Failed, diagnostic));
                }
                None => doubt.unwrap_or("a made-up value, or a rule between values, may be why"),
            },
            _ => return None,
        };
        Some(StepResult::with(
            Status::Skipped,
            Diagnostic::new("INCONCLUSIVE", reason, REAL_VALUES),
        ))
    }

    fn is_judged(&self, assertion: &Assertion) -> bool {
        matches!(assertion, Assertion::Accepted(own)
            if self.suite.additions.error_rule(self.name, *own) == ErrorRule::Judged)
    }

    /// Whether the server still lists the tool, with a schema that allows the input. Where that
    /// cannot be told, it counts as allowed.
    fn is_allowed(&self, case: &Case) -> bool {
        let schema = self.catalog.get(self.name).and_then(|tool| tool.input_validator());
        let fits =
            schema.zip(case.call()).is_none_or(|(it, call)| it.is_valid(&call.1.clone().into()));
        !self.catalog.lacks(self.name) && fits
    }

    /// Skipped cases leave a run green, which must not hide a control that crashes or a tool that
    /// accepts nothing. So either fails one of them, unless a valid case has failed for it already.
    fn fail_once(&self, refusals: Vec<Refusal>, never_works: bool, outcomes: &mut [Outcome]) {
        let cases = &self.suite.cases;
        let own = cases.iter().zip(&*outcomes).filter(|(case, _)| {
            case.asserts_accepted() && case.call().is_some_and(|(tool, _)| tool == self.name)
        });
        let failed: Vec<_> = own.map(|(_, outcome)| outcome).filter(|it| it.is_failed()).collect();
        let (has_failed, has_crashed) = (!failed.is_empty(), failed.iter().any(|it| it.is_crash()));
        let mut skipped: Vec<_> = refusals
            .into_iter()
            .filter(|it| outcomes[it.case].status() == Status::Skipped)
            .collect();
        let crash = skipped.iter_mut().find_map(|it| Some((it.case, it.control_crash.take()?)));
        let judged = (skipped.iter().map(|refusal| refusal.case))
            .filter(|&case| cases[case].assertions.iter().any(|it| self.is_judged(it)));
        let is_control = |&case: &usize| {
            let control = cases[case].control.as_ref().map(|control| &control.input);
            control == cases[case].call().map(|(_, input)| input)
        };
        let (case, diagnostic) = match (crash, judged.min_by_key(|case| !is_control(case))) {
            (Some((case, crash)), _) if !has_crashed => {
                let message = format!("its control crashes: {}", crash.message);
                (case, Diagnostic { message, ..*crash })
            }
            (_, Some(case)) if never_works && !has_failed => {
                // The case's own reply may be about a value that the control does not have.
                let own = skipped.iter().find(|it| it.case == case && !is_control(&case));
                let doubt = own.filter(|it| it.is_control_refused).and_then(|it| it.doubt.as_ref());
                let more = doubt.map(|doubt| format!(": {doubt}")).unwrap_or_default();
                let message = format!("no call of `{}` was accepted{more}", self.name);
                (case, Diagnostic::new("NOTHING_ACCEPTED", message, REAL_VALUES))
            }
            _ => return,
        };
        if let Some(step) =
            outcomes[case].assertions.iter_mut().find(|it| it.status == Status::Skipped)
        {
            *step = StepResult::with(Status::Failed, diagnostic);
        }
    }
}

fn outdated() -> Diagnostic {
    let message = "the server refuses this input, and no longer lists a tool that allows it";
    let hint = "if that change is meant, write the suite again";
    Diagnostic::new("VALID_INPUT_REFUSED", message, hint)
}

pub(super) fn describe(fault: &WrongRefusal) -> String {
    let show = |part: &Part| match (part.standing, part.path.split('.').any(is_secret_key)) {
        (Standing::Limit(keyword), _) => format!("`{}` at its {keyword}", part.path),
        (Standing::Within, _) => format!("`{}` within its limits", part.path),
        (Standing::Absent, _) => format!("input without `{}`", part.path),
        (_, true) => format!("`{}` {REDACTED}", part.path),
        (_, false) => format!("`{}` {}", part.path, shorten(&part.value)),
    };
    match fault {
        WrongRefusal::Values(parts) => {
            let mut values: Vec<_> = parts.iter().map(|part| show(part)).collect();
            values.dedup();
            format!("{} is refused, though the schema allows it", values.join(" or "))
        }
        WrongRefusal::Pair([a, b]) => {
            format!("{} with {} is refused, while each is accepted alone", show(a), show(b))
        }
    }
}
