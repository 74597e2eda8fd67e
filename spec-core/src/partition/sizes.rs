//! Brings whole objects to a number of keys.

use std::collections::HashSet;
use std::sync::Arc;

use super::values::Proposal;
use crate::model::{Field, Keys};
use crate::value::Value;

/// Every key is written into the test.
pub(super) const MAX_TESTED_KEYS: usize = 1_000;

pub(super) struct Sizer<'a> {
    pub keys: &'a Keys,
    pub fields: &'a [Arc<Field>],
    /// Valid keys to add, the best first.
    pub fillers: Vec<(String, Value)>,
}

/// The sizes on both sides of each limit, with their reasons.
pub(super) fn tested(keys: &Keys) -> impl Iterator<Item = (usize, &'static str)> {
    let (min, max) = (Some(keys.min).filter(|&min| min > 0), keys.max);
    let sizes = [
        (min, "has the fewest keys allowed"),
        (max, "has the most keys allowed"),
        (min.and_then(|min| min.checked_add(1)), "has one key more than the fewest"),
        (max.and_then(|max| max.checked_sub(1)), "has one key fewer than the most"),
        (min.map(|min| min - 1), "has too few keys"),
        (max.and_then(|max| max.checked_add(1)), "has too many keys"),
    ];
    let sizes = sizes.into_iter().filter_map(|(size, reason)| Some((size?, reason)));
    sizes.filter(|&(size, _)| size <= MAX_TESTED_KEYS + 1)
}

impl Sizer<'_> {
    pub fn propose(&self, ordinary: &Value) -> impl Iterator<Item = Proposal> {
        tested(self.keys).filter_map(|(size, reason)| {
            Some(Proposal::new(self.resized(ordinary, size, None)?, reason))
        })
    }

    /// The object at the nearest valid size, if it can be had without touching the key `kept`.
    pub fn within_limits(&self, object: Value, kept: Option<&str>) -> Value {
        let count = object.entries().len();
        let size = count.max(self.keys.min).min(self.keys.max.unwrap_or(usize::MAX));
        if size == count { object } else { self.resized(&object, size, kept).unwrap_or(object) }
    }

    fn resized(&self, object: &Value, size: usize, kept: Option<&str>) -> Option<Value> {
        let is_required = |key: &str| {
            self.fields.iter().any(|field| field.name == key && field.optional != Some(true))
        };
        let mut entries = object.entries().to_vec();
        while entries.len() > size {
            let can_go = |(key, _): &(String, Value)| Some(&**key) != kept && !is_required(key);
            entries.remove(entries.iter().rposition(can_go)?);
        }
        let mut used: HashSet<&str> =
            object.entries().iter().map(|(key, _)| &**key).chain(kept).collect();
        let fillers = self.fillers.iter().filter(|(key, _)| used.insert(key));
        let lacking = size - entries.len();
        entries.extend(fillers.take(lacking).cloned());
        (entries.len() == size).then_some(Value::Object(entries))
    }
}
