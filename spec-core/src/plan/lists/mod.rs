//! Lists that test what code does between items: each kind of item first, last and after each kind.

mod items;
mod order;

use indexmap::IndexMap;

use crate::judge::allows;
use crate::model::{ArrayForm, Field, Pick};
use crate::partition::{Values, array_of};
use crate::value::Value;
use items::Items;
use order::Lengths;

/// A longer list is hard to read when its test fails.
const LONGEST: usize = 8;

/// A list that must be longer than this is data, such as a vector, whose order has no kinds.
const MOST_ARRANGED: usize = 64;

/// Valid lists beyond the column's own `values`, each with its reason.
pub(super) fn propose(
    field: &Field,
    form: &ArrayForm,
    values: &Values,
    strength: usize,
) -> IndexMap<Value, &'static str> {
    let mut lists = IndexMap::new();
    let mut add = |size: usize, items: Vec<Value>, reason| {
        let is_new = |list: &Value| {
            allows(field, list)
                && !field.untested.contains(list)
                && !values.valid.contains_key(&Pick::Value(list.clone()))
        };
        lists.extend(array_of(form, size, items, &[]).filter(is_new).map(|list| (list, reason)));
    };
    let sizes = values.valid.keys().filter_map(|pick| pick.cell()?.length()).collect::<Vec<_>>();
    for (size, reason) in [(1, "has one item"), (2, "has two items")] {
        if !sizes.contains(&size) {
            add(size, Vec::new(), reason);
        }
    }

    let start = form.prefix.len();
    let shortest = form.min_items.saturating_sub(start).max(1);
    let room = form.max_items.map_or(usize::MAX, |max| max.saturating_sub(start));
    if room > 0 && shortest <= MOST_ARRANGED {
        let Items { values, kinds } = Items::of(&form.items, strength);
        let lengths = Lengths { shortest, longest: LONGEST.max(shortest).min(room) };
        for list in order::arrange(&kinds, lengths, form.is_unique) {
            let items = list.iter().map(|&at| values[at].clone()).collect();
            add(start + list.len().max(shortest), items, "has its items in another order");
        }
    }
    lists
}
