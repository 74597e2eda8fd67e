//! What one tool did with its cases.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::parts::{self, Part};
use crate::suite::Input;

/// Anything longer is a value, perhaps cut short.
const LONGEST_WORD: usize = 40;

/// A valid input that was answered.
pub(super) struct Entry<'a> {
    pub input: &'a Input,
    /// The text of its refusal. It may hold secrets, so no report shows it.
    pub error: Option<String>,
}

/// One valid input, and the pattern of the error that it got, if any.
pub(super) struct Trial {
    pub parts: Vec<Part>,
    pub error: Option<String>,
}

impl Trial {
    pub fn holds(&self, part: &Part) -> bool {
        self.parts.binary_search(part).is_ok()
    }

    pub fn at(&self, path: &str) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(move |part| part.path == path)
    }
}

pub(super) struct ToolHistory {
    /// One for each entry.
    pub trials: Vec<Trial>,
    /// The trials in which each part was accepted.
    accepted: BTreeMap<Part, BTreeSet<usize>>,
}

impl ToolHistory {
    pub fn new(entries: &[Entry], schema: &Value) -> ToolHistory {
        let mut values = BTreeSet::new();
        for entry in entries {
            entry.input.values().for_each(|value| collect_words(value, &mut values));
        }
        let trials = entries.iter().map(|entry| Trial {
            parts: parts::of(entry.input, schema),
            error: entry.error.as_ref().map(|error| pattern(error, &values)),
        });
        let trials: Vec<_> = trials.collect();
        let mut accepted = BTreeMap::<_, BTreeSet<_>>::new();
        for (at, trial) in trials.iter().enumerate().filter(|(_, trial)| trial.error.is_none()) {
            for part in &trial.parts {
                accepted.entry(part.clone()).or_default().insert(at);
            }
        }
        ToolHistory { trials, accepted }
    }

    pub fn successes(&self) -> impl Iterator<Item = &Trial> {
        self.trials.iter().filter(|trial| trial.error.is_none())
    }

    pub fn accepts(&self, part: &Part) -> bool {
        self.accepted.contains_key(part)
    }

    pub fn accepts_together(&self, a: &Part, b: &Part) -> bool {
        self.accepted.get(a).zip(self.accepted.get(b)).is_some_and(|(a, b)| !a.is_disjoint(b))
    }

    /// The values that were accepted at a path.
    pub fn accepted_at(&self, path: &str) -> impl Iterator<Item = &Part> {
        self.accepted.keys().filter(move |part| part.path == path)
    }

    /// The parts of a trial that no accepted input holds.
    pub fn unproven<'t>(&self, trial: &'t Trial) -> impl Iterator<Item = &'t Part> {
        trial.parts.iter().filter(|part| !self.accepts(part))
    }
}

/// An error without its numbers and the `values` that it repeats, so that "no room 12" and
/// "no room 7" count as one error.
fn pattern(error: &str, values: &BTreeSet<String>) -> String {
    let is_fixed = |word: &String| {
        word.len() <= LONGEST_WORD && !word.contains(char::is_numeric) && !values.contains(word)
    };
    let fixed: Vec<_> = words(error).filter(is_fixed).collect();
    // A bare status, such as 404, is all that tells one error from another.
    if fixed.is_empty() { error.to_owned() } else { fixed.join(" ") }
}

/// Whether the pattern of an error has the words of the part's key.
pub(super) fn names(pattern: &str, part: &Part) -> bool {
    let key: Vec<_> = words(part.path.rsplit('.').next().unwrap_or_default()).collect();
    format!(" {pattern} ").contains(&format!(" {} ", key.join(" ")))
}

/// The runs of letters and digits, in lowercase.
fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_lowercase)
}

fn collect_words(value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::String(text) => found.extend(words(text)),
        Value::Array(items) => items.iter().for_each(|item| collect_words(item, found)),
        Value::Object(entries) => entries.values().for_each(|item| collect_words(item, found)),
        scalar => found.extend(words(&scalar.to_string())),
    }
}
