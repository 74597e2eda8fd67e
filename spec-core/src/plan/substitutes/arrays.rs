//! Substitutes for arrays: the same size, item or fault, in an array that also keeps the laws.

use itertools::Itertools;

use super::items::single_changes;
use super::{Change, RuledColumn, Substitutes};
use crate::judge::allows;
use crate::model::ArrayForm;
use crate::partition::{Reason, all_values};
use crate::value::Value;

/// How many positions of a good array are tried for an item.
const MOST_POSITIONS: usize = 8;

impl RuledColumn<'_> {
    pub(super) fn for_arrays(&self, form: &ArrayForm) -> Vec<Change> {
        let lost: Vec<_> = self.proposed().filter(|(value, _)| self.is_lost(value)).collect();
        let good = lost.first().and_then(|_| self.good_value());
        let Some(Value::Array(good)) = good else { return Vec::new() };
        let fields = form.prefix.iter().chain([&form.items]);
        let items: Vec<Value> = fields.flat_map(|field| all_values(field)).unique().collect();
        let mut changes = Vec::new();
        for (value, reason) in lost {
            let Value::Array(own) = value else { continue };
            let mut substitutes = Substitutes::new();
            substitutes.extend(self.of_same_length(value).map(|same| (same, reason.clone())));
            let faults = self.faults(value);
            if faults.is_empty() {
                let tested = items.iter().filter(|item| own.contains(item));
                self.carry_items(form, tested, &good, &changes, &mut substitutes);
            } else if substitutes.is_empty() {
                let spoiled = own.iter().chain(&good).unique().take(2 * MOST_POSITIONS);
                let bad = own.iter().filter(|item| !allows(&form.items, item));
                let solved = bad.filter_map(|item| self.starting_like(form, item));
                let mut arrays = spoiled.flat_map(|item| with_item(&good, item)).chain(solved);
                let same = arrays.find(|it| self.faults(it) == faults && self.keeps_laws(it));
                substitutes.extend(same.map(|same| (same, reason.clone())));
            }
            if !substitutes.is_empty() {
                changes.push(Change { lost: Some(value.clone()), substitutes });
            }
        }
        changes
    }

    /// Adds a valid array for each of the items that no substitute has yet.
    fn carry_items<'v>(
        &self,
        form: &ArrayForm,
        items: impl Iterator<Item = &'v Value>,
        good: &[Value],
        changes: &[Change],
        substitutes: &mut Substitutes,
    ) {
        for item in items {
            let mut found = changes.iter().flat_map(|it| &it.substitutes).chain(&*substitutes);
            if found.any(|(array, _)| matches!(array, Value::Array(has) if has.contains(item))) {
                continue;
            }
            let is_good = |it: &Value| self.faults(it).is_empty() && self.keeps_laws(it);
            let arrays = match with_item(good, item).find(is_good) {
                Some(array) => vec![array],
                None => (single_changes(&form.items, item).iter())
                    .filter_map(|item| self.starting_like(form, item).filter(is_good))
                    .collect(),
            };
            let reason: Reason = Some("has a boundary value of its items".into());
            substitutes.extend(arrays.into_iter().map(|array| (array, reason.clone())));
        }
    }
}

/// The array with the item added, and with it in place of each of its own.
fn with_item<'a>(array: &'a [Value], item: &'a Value) -> impl Iterator<Item = Value> + 'a {
    let longer = array.iter().chain([item]).cloned().collect();
    let changed = (0..array.len().min(MOST_POSITIONS)).map(|at| {
        let mut changed = array.to_vec();
        changed[at] = item.clone();
        changed
    });
    [longer].into_iter().chain(changed).map(Value::Array)
}
