//! Substitutes for strings: the same sample, of the strings that also keep the laws.

use super::{Change, RuledColumn};
use crate::expr::Test;
use crate::text::{Pattern, Sample, Shape};
use crate::value::Value;

impl RuledColumn<'_> {
    pub(super) fn for_strings(&self, shape: &Shape) -> Vec<Change> {
        let lost: Vec<_> = self.proposed().filter(|(value, _)| self.is_lost(value)).collect();
        if lost.is_empty() {
            return Vec::new();
        }
        let mut samples = self.samples_like_a_good_value(shape);
        samples.retain(|sample| self.keeps_laws(&Value::text(&sample.text)));
        let mut changes = Vec::new();
        let mut unmatched = Vec::new();
        // Each sample goes first to the value that had its very reason.
        for (value, reason) in lost {
            let is_twin = |sample: &Sample| reason.as_ref() == Some(&sample.reason);
            match self.first_unused(value, &samples, is_twin, &changes) {
                Some(change) => changes.push(change),
                None => unmatched.push(value),
            }
        }
        for value in unmatched {
            let length = value.length().unwrap_or_default();
            let reason = shape.length_reason(length);
            let is_near =
                |sample: &Sample| reason.is_none() || sample.text.chars().count() == length;
            let change = self.first_unused(value, &samples, is_near, &changes).or_else(|| {
                let same = self.of_same_length(value).filter(|same| !self.has(same, &changes))?;
                let reason = reason.clone().unwrap_or_else(|| "keeps the rules".into());
                Some(Change { lost: Some(value.clone()), substitutes: vec![(same, Some(reason))] })
            });
            changes.extend(change);
        }
        changes
    }

    /// Replaces a lost value with a sample that has the same faults, and is not tested yet.
    fn first_unused(
        &self,
        lost: &Value,
        samples: &[Sample],
        is_wanted: impl Fn(&Sample) -> bool,
        changes: &[Change],
    ) -> Option<Change> {
        let faults = self.faults(lost);
        samples.iter().filter(|sample| is_wanted(sample)).find_map(|sample| {
            let value = Value::text(&sample.text);
            (self.faults(&value) == faults && !self.has(&value, changes)).then(|| Change {
                lost: Some(lost.clone()),
                substitutes: vec![(value, Some(sample.reason.clone()))],
            })
        })
    }

    /// Samples that match just those of the laws' patterns that some good value does, and that
    /// value's own near misses.
    fn samples_like_a_good_value(&self, shape: &Shape) -> Vec<Sample> {
        let Some(Value::String(good)) = self.good_value() else { return Vec::new() };
        let mut narrowed = shape.clone();
        for test in self.tests() {
            match test {
                Test::Matches(pattern) if pattern.is_match(&good) => {
                    narrowed.patterns.push(pattern.clone());
                }
                Test::Matches(pattern) => {
                    let opposite = format!(r"^(?![\s\S]*(?:{}))", pattern.source());
                    narrowed.patterns.extend(Pattern::parse(&opposite));
                }
                _ => {}
            }
        }
        let mut samples = narrowed.samples().unwrap_or_default();
        samples.extend(shape.near_misses(&good));
        samples
    }
}
