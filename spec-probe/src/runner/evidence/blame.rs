//! Sets a tool's refusals of valid input against the valid input that it accepted.

use super::combinations::{Combinations, Pair};
use super::history::{ToolHistory, Trial, names};
use super::parts::{Part, Standing};

/// Why a refusal is a fault.
pub(super) enum WrongRefusal<'a> {
    /// Values that the schema promises, and that are never accepted. Any of them may be the cause.
    Values(Vec<&'a Part>),
    /// Each value is accepted by itself.
    Pair(Pair<'a>),
}

/// The fault of each trial that has one.
pub(super) fn weigh<'a>(history: &'a ToolHistory) -> Vec<Option<WrongRefusal<'a>>> {
    let combinations = Combinations::new(history);
    let mut faults: Vec<_> =
        history.trials.iter().map(|trial| fault(trial, history, &combinations)).collect();
    // A value that is the only suspect of one refusal also accounts for the others that have it.
    let mut culprits = Vec::new();
    for fault in faults.iter().flatten() {
        if let WrongRefusal::Values(suspects) = fault
            && let [only] = suspects[..]
        {
            culprits.push((&only.path, only.standing, &only.value));
        }
    }
    let is_culprit = |part: &&Part| {
        culprits.iter().any(|&(path, standing, value)| {
            (path, standing) == (&part.path, part.standing)
                && (standing != Standing::Named || *value == part.value)
        })
    };
    for fault in faults.iter_mut().flatten() {
        if let WrongRefusal::Values(suspects) = fault
            && suspects.iter().any(is_culprit)
        {
            suspects.retain(is_culprit);
        }
    }
    faults
}

fn fault<'a>(
    trial: &'a Trial,
    history: &'a ToolHistory,
    combinations: &Combinations<'a>,
) -> Option<WrongRefusal<'a>> {
    let error = trial.error.as_deref()?;
    if history.successes().next().is_none() || combinations.excuses(trial, error) {
        return None;
    }
    let (mut suspects, guesses): (Vec<_>, Vec<_>) =
        history.unproven(trial).partition(|part| is_promised(part, trial, history));
    if suspects.is_empty() && guesses.is_empty() {
        return combinations.pair(trial, error).map(WrongRefusal::Pair);
    }
    // A made-up value that was never accepted is the likelier cause, unless it is only the list
    // around the suspect, or an item in it.
    suspects.retain(|suspect| {
        guesses.iter().all(|guess| {
            guess.is_related_to(suspect) && (guess.is_list() || takes_several(guess, history))
        })
    });
    // So is a key that the input leaves out, if the error names it and not the suspect.
    let mut left_out = trial.parts.iter().filter(|part| part.standing == Standing::Absent);
    if left_out.any(|part| names(error, part)) {
        suspects.retain(|suspect| names(error, suspect));
    }
    if suspects.iter().any(|part| part.standing != Standing::Within) {
        suspects.retain(|part| part.standing != Standing::Within);
    }
    (!suspects.is_empty()).then_some(WrongRefusal::Values(suspects))
}

/// Whether the schema vouches for the value, which therefore cannot just name a missing thing.
fn is_promised(part: &Part, trial: &Trial, history: &ToolHistory) -> bool {
    match part.standing {
        Standing::Named => true,
        Standing::Absent => !may_want_another(trial, history),
        Standing::Limit("minLength" | "maxLength") => {
            !part.names_a_thing() && takes_several(part, history)
        }
        Standing::Limit(_) | Standing::Within => !part.names_a_thing(),
        Standing::Guess => false,
    }
}

/// A parameter that takes only the one text that the user gave is likely to name a thing.
fn takes_several(part: &Part, history: &ToolHistory) -> bool {
    history.accepted_at(&part.path).filter(|it| it.standing != Standing::Absent).count() > 1
}

/// Whether the input also leaves out a key with which nothing was accepted. A tool may take an id or
/// a name: if every made-up id is refused, the name only seems to be required.
fn may_want_another(trial: &Trial, history: &ToolHistory) -> bool {
    let is_absent = |part: &Part| part.standing == Standing::Absent;
    let mut left_out = trial.parts.iter().filter(|part| is_absent(part));
    left_out.any(|part| history.accepted_at(&part.path).all(is_absent))
}
