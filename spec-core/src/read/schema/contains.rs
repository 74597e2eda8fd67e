//! Builds the arrays that test several `contains` of one array.
//!
//! A column's values are chosen from those of its parts, so none need meet two `contains` at once.
//! Here their schemas are merged.

use super::branches::Branch;
use super::draft::Draft;
use super::translator::Translator;
use super::tree::{Choice, Id};
use crate::value::Value;

const MOST_ITEMS: usize = 100;

impl Translator<'_> {
    /// Adds an array with a match for every `contains`, and for each an array that lacks only that.
    pub fn add_containing(&mut self, draft: &mut Draft, branch: &Branch) {
        let tree = self.tree;
        // `contains` is read as `not: {items: {not: …}}`.
        let sought = |&other: &Id| {
            let missing = tree[other].items?;
            match tree[missing].choices[..] {
                [Choice::Not(matching)] => Some((matching, missing)),
                _ => None,
            }
        };
        let (sought, missing): (Vec<Id>, Vec<Id>) =
            branch.excluded.iter().filter_map(sought).unzip();
        if sought.len() < 2 {
            return;
        }
        let is_valid = |array: &Value| branch.accepts(tree, array);
        let Some(example) = self.containing(branch, sought.clone(), None).filter(is_valid) else {
            return;
        };
        draft.value("examples", Value::Array(vec![example]));
        for (at, &missing) in missing.iter().enumerate() {
            let others = [&sought[..at], &sought[at + 1..]].concat();
            draft.near_misses.extend(self.containing(branch, others, Some(missing)));
        }
    }

    /// A short array of the branch's items, with a match for each of the `unmet` schemas. Every item
    /// also meets `each`.
    fn containing(
        &mut self,
        branch: &Branch,
        mut unmet: Vec<Id>,
        each: Option<Id>,
    ) -> Option<Value> {
        let tree = self.tree;
        let schemas = || branch.schemas(tree);
        let is_unique = schemas().any(|schema| schema.is_unique);
        let mut items = Vec::new();
        for at in 0..MOST_ITEMS {
            if unmet.is_empty() && schemas().all(|schema| at >= schema.min_items) {
                return Some(Value::Array(items));
            }
            let mut own = branch.item(tree, at);
            own.extend(each);
            // An item meets as many as it can. Only the prefix and the padding may meet none.
            let may_miss = unmet.is_empty() || schemas().any(|schema| at < schema.prefix.len());
            let item = (usize::from(!may_miss)..=unmet.len()).rev().find_map(|count| {
                let samples = self.samples(&[&own, &unmet[..count]].concat());
                samples.into_iter().find(|item| !(is_unique && items.contains(item)))
            })?;
            unmet.retain(|&id| !tree.accepts(id, &item));
            items.push(item);
        }
        None
    }
}
