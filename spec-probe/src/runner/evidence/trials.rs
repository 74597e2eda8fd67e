//! Sets a tool's refusals of valid input against the valid input that it accepted.

use super::combinations::{Combinations, Pair};
use super::limits::BrokenLimits;
use super::parts::{Part, Standing};
use super::record::{ToolHistory, Trial};
use super::wording::Wording;

/// Why a refusal is a fault.
pub(super) enum WrongRefusal<'a> {
    /// The error says that the parameters are invalid, and no made-up text or id can be meant.
    InvalidParams,
    /// A value at a limit is never accepted, unlike most values inside it. Where an input holds
    /// several, as an array's items may, any of them may be the cause.
    Limits(Vec<&'a Part>),
    /// A value that the schema names is never accepted, unlike others.
    Named(&'a Part),
    /// An optional key is never allowed to be left out.
    Absent(&'a Part),
    /// Each value is accepted by itself.
    Pair(Pair<'a>),
}

/// The fault of each trial that has one.
pub(super) fn weigh<'a>(record: &'a ToolHistory) -> Vec<Option<WrongRefusal<'a>>> {
    let (limits, combinations) = (BrokenLimits::new(record), Combinations::new(record));
    let judge = Judge { record, limits, combinations };
    record.trials.iter().map(|trial| judge.fault(trial)).collect()
}

struct Judge<'a> {
    record: &'a ToolHistory<'a>,
    limits: BrokenLimits<'a>,
    combinations: Combinations<'a>,
}

impl<'a> Judge<'a> {
    fn fault(&self, trial: &'a Trial) -> Option<WrongRefusal<'a>> {
        let error = trial.error.as_ref()?;
        let unproven: Vec<_> = self.record.unproven(trial).collect();
        let lacks_consent = unproven.iter().any(|part| error.asks_for_consent(part));
        if lacks_consent || self.combinations.excuses(trial, error) {
            return None;
        }
        let suspects = self.suspects(&unproven);
        let is_blamed = |part: &&Part| self.limits.explains(part, error);
        let limits: Vec<_> = suspects.iter().copied().filter(is_blamed).collect();
        if !limits.is_empty() {
            return Some(WrongRefusal::Limits(limits));
        }
        if error.reports_empty_answer() || error.quotes_made_up_text(&trial.parts) {
            return None;
        }
        // Whatever is not found here, it is none of these values: each of them works elsewhere.
        if unproven.is_empty()
            && let Some(pair) = self.combinations.pair(trial, error)
        {
            return Some(WrongRefusal::Pair(pair));
        }
        // A made-up name may work with `list`, which ignores it, and never with `get`.
        let is_unnamed = |part: &Part| part.standing != Standing::Named;
        if error.reports_absence() && trial.parts.iter().any(is_unnamed) {
            return None;
        }
        let suspect = |standing| suspects.iter().copied().find(|part| part.standing == standing);
        let absent = || suspect(Standing::Absent).filter(|_| !self.may_want_another(trial));
        (suspect(Standing::Named).map(WrongRefusal::Named))
            .or_else(|| absent().map(WrongRefusal::Absent))
            .or_else(|| invalid_params(error, &unproven))
    }

    /// The unproven parts that could be the cause. A guess that never worked is the likelier one,
    /// unless it is a part of the suspect.
    fn suspects(&self, unproven: &[&'a Part]) -> Vec<&'a Part> {
        if self.record.accepts_nothing {
            return Vec::new();
        }
        let is_guess = |part: &&Part| {
            !matches!(part.standing, Standing::Named | Standing::Absent) && !self.limits.has(part)
        };
        let guesses: Vec<_> = unproven.iter().copied().filter(is_guess).collect();
        let stands_alone = |suspect: &&Part| guesses.iter().all(|it| it.is_related_to(suspect));
        unproven.iter().copied().filter(stands_alone).collect()
    }

    /// With "an id or a name", and no id that exists, the name only seems to be required.
    fn may_want_another(&self, trial: &Trial) -> bool {
        let is_absent = |part: &Part| part.standing == Standing::Absent;
        let mut left_out = trial.parts.iter().filter(|part| is_absent(part));
        left_out.any(|part| self.record.accepted_at(&part.path).all(is_absent))
    }
}

fn invalid_params<'a>(error: &Wording, unproven: &[&Part]) -> Option<WrongRefusal<'a>> {
    let may_be_meant = |part: &&Part| {
        part.free_text().is_some()
            || part.is_id()
            || part.standing == Standing::Absent
            || error.denies(part)
    };
    let is_proved = error.refusal.blames_parameters && !unproven.iter().any(may_be_meant);
    is_proved.then_some(WrongRefusal::InvalidParams)
}
