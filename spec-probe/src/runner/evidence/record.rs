//! What one tool did with its cases.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::parts::{self, Part};
use super::wording::{Refusal, Wording, words};

/// A case that was answered.
pub(super) struct Entry<'a> {
    pub case: usize,
    pub input: &'a Map<String, Value>,
    pub refusal: Option<Refusal>,
}

/// The cases of one tool. Of the invalid ones, only those that got an error.
#[derive(Default)]
pub(super) struct Entries<'a> {
    pub valid: Vec<Entry<'a>>,
    pub invalid: Vec<Entry<'a>>,
}

/// One valid input, and the error that it got, if any.
pub(super) struct Trial<'a> {
    pub parts: Vec<Part>,
    pub error: Option<Wording<'a>>,
}

impl Trial<'_> {
    pub fn holds(&self, part: &Part) -> bool {
        self.parts.binary_search(part).is_ok()
    }

    pub fn at(&self, path: &str) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(move |part| part.path == path)
    }
}

pub(super) struct ToolHistory<'a> {
    /// One for each valid case.
    pub trials: Vec<Trial<'a>>,
    /// The pattern of the error of each invalid case.
    pub rejections: Vec<String>,
    pub accepts_nothing: bool,
    /// The trials in which each part was accepted.
    accepted: BTreeMap<Part, BTreeSet<usize>>,
}

impl<'a> ToolHistory<'a> {
    pub fn new(entries: &'a Entries, schema: &Value) -> ToolHistory<'a> {
        let mut values = BTreeSet::new();
        for entry in entries.valid.iter().chain(&entries.invalid) {
            entry.input.values().for_each(|value| collect_words(value, &mut values));
        }
        let wording = |refusal| Wording::new(refusal, &values);
        let trials = entries.valid.iter().map(|entry| Trial {
            parts: parts::of(entry.input, schema),
            error: entry.refusal.as_ref().map(wording),
        });
        let trials: Vec<_> = trials.collect();
        let rejections = entries.invalid.iter().filter_map(|entry| entry.refusal.as_ref());
        let rejections = rejections.map(|refusal| wording(refusal).pattern).collect();
        let mut accepted = BTreeMap::<_, BTreeSet<_>>::new();
        for (at, trial) in trials.iter().enumerate().filter(|(_, trial)| trial.error.is_none()) {
            for part in &trial.parts {
                accepted.entry(part.clone()).or_default().insert(at);
            }
        }
        let accepts_nothing = trials.iter().all(|trial| trial.error.is_some());
        ToolHistory { trials, rejections, accepts_nothing, accepted }
    }

    pub fn successes(&self) -> impl Iterator<Item = &Trial<'a>> {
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

    /// For each invalid case, whether it got an error of the valid cases, none of which worked.
    pub fn idle_rejections(&self) -> impl Iterator<Item = bool> {
        let errors = self.trials.iter().filter_map(|trial| trial.error.as_ref());
        let patterns: BTreeSet<_> = errors.map(|error| &error.pattern).collect();
        self.rejections
            .iter()
            .map(move |pattern| self.accepts_nothing && patterns.contains(pattern))
    }
}

fn collect_words(value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::String(text) => found.extend(words(text)),
        Value::Array(items) => items.iter().for_each(|item| collect_words(item, found)),
        Value::Object(entries) => entries.values().for_each(|item| collect_words(item, found)),
        scalar => found.extend(words(&scalar.to_string())),
    }
}
