//! Arrays: sizes around each limit, a duplicate, and each value of the items.

use indexmap::IndexSet;

use super::{Proposal, Values, field_values, untested_length};
use crate::error::Notes;
use crate::judge::flaws;
use crate::spec::{ArrayForm, Field, Form, Pick};
use crate::value::Value;

/// Every item is written into the test, unlike the characters of a long string.
const MAX_TESTED_ITEMS: usize = 10_000;

/// The size that shows a loop at work, and is still easy to read.
const FEW: usize = 3;

pub(super) fn propose(field: &Field, form: &ArrayForm, notes: &mut Notes) -> Vec<Proposal> {
    let items = field_values(&form.items, notes);
    let (min, max) = (form.min_items, form.max_items.unwrap_or(usize::MAX));
    if let Some(limit) = form.max_items.or(Some(min)).filter(|&limit| limit > MAX_TESTED_ITEMS) {
        notes.push(untested_length(field, limit, MAX_TESTED_ITEMS));
    }
    let usual = FEW.clamp(min, max);
    let sizes = [
        (Some(min), "has the fewest items allowed"),
        (form.max_items, "has the most items allowed"),
        (Some(usual), "has a few items"),
        (min.checked_add(1), "has one item more than the fewest"),
        (form.max_items.and_then(|max| max.checked_sub(1)), "has one item fewer than the most"),
        (min.checked_sub(1), "has too few items"),
        (
            form.max_items.filter(|&max| max <= MAX_TESTED_ITEMS).map(|max| max + 1),
            "has too many items",
        ),
    ];
    let mut proposals = Vec::new();
    for (size, note) in sizes {
        let array = size.and_then(|size| fill(form, &items, Vec::new(), size));
        proposals.extend(array.map(|array| Proposal {
            is_ordinary: size == Some(usual),
            ..Proposal::new(array, note)
        }));
    }
    let mut propose = |given: Vec<Value>, note: &str| {
        let size = given.len().max(min);
        let array = fill(form, &items, given, size).filter(|_| size <= max);
        proposals.extend(array.map(|array| Proposal::new(array, note)));
    };
    let valid: Vec<Value> = items.valid_values().cloned().collect();
    for chunk in valid.chunks(max.clamp(1, 8)).filter(|_| valid.len() > 1) {
        propose(chunk.to_vec(), "has its items' boundary values");
    }
    let Some(ordinary) = valid.first() else { return proposals };
    propose(vec![ordinary.clone(); 2], "has an item twice");
    for (turn, wrong) in items.invalid.keys().filter_map(Pick::cell).enumerate() {
        // The bad item comes last and first by turns, for code that checks only one end.
        let mut given = vec![wrong.clone()];
        if max > 1 {
            given.insert(turn % 2, ordinary.clone());
        }
        propose(given, "has one bad item");
    }
    proposals
}

/// A valid array of this size, which has the `wanted` items and none of the `unwanted`.
pub(crate) fn array_of(
    form: &ArrayForm,
    size: usize,
    wanted: Vec<Value>,
    unwanted: &[Value],
) -> Option<Value> {
    let mut items = field_values(&form.items, &mut Notes::default());
    let ordinary = items.ordinary().clone();
    items.valid.retain(|pick, _| pick.cell().is_some_and(|value| !unwanted.contains(value)));
    items.ordinary = items.valid.get_index_of(&ordinary).unwrap_or(0);
    fill(form, &items, wanted, size)
}

/// Adds valid items until the array has the size.
fn fill(form: &ArrayForm, items: &Values, mut array: Vec<Value>, size: usize) -> Option<Value> {
    if size > MAX_TESTED_ITEMS + 1 {
        return None;
    }
    if form.is_unique {
        let fresh = distinct(&form.items, items, size + array.len());
        let fresh: Vec<Value> = fresh.into_iter().filter(|item| !array.contains(item)).collect();
        array.extend(fresh.into_iter().take(size.saturating_sub(array.len())));
    } else if let Some(ordinary) = items.valid_values().next() {
        array.resize(size.max(array.len()), ordinary.clone());
    }
    (array.len() == size).then_some(Value::Array(array))
}

/// Different valid values, as many as can be found up to about `count`.
fn distinct(field: &Field, values: &Values, count: usize) -> IndexSet<Value> {
    let mut found: IndexSet<Value> = values.valid_values().take(1).cloned().collect();
    let mut more = Vec::new();
    match (&field.form, found.first()) {
        (Form::Text(shape), _) => more.extend(shape.distinct(count).into_iter().map(Value::String)),
        (Form::Ranges(ranges), _) => {
            let starts = values.valid_values().filter_map(|value| ranges.scale.point(value));
            for (start, step) in starts.flat_map(|at| [(at, ranges.step), (at, -ranges.step)]) {
                let points = std::iter::successors(Some(start), |at| at.checked_add(step));
                let points = points.take_while(|&at| ranges.contains(at)).take(count);
                more.extend(points.map_while(|at| ranges.scale.value(at)));
            }
        }
        (Form::Object(fields), Some(ordinary)) => {
            for varied in fields {
                for value in distinct(varied, &field_values(varied, &mut Notes::default()), count) {
                    let mut entries = ordinary.entries().to_vec();
                    let entry = entries.iter_mut().find(|(key, _)| *key == varied.name);
                    entry.into_iter().for_each(|entry| entry.1 = value.clone());
                    more.push(Value::Object(entries));
                }
            }
        }
        (Form::Array(form), _) => {
            let items = field_values(&form.items, &mut Notes::default());
            let starts = distinct(&form.items, &items, count).into_iter();
            more.extend(
                starts.filter_map(|first| fill(form, &items, vec![first], form.min_items.max(1))),
            );
        }
        _ => {}
    }
    found.extend(
        more.into_iter().filter(|value| flaws(field, Some(value)).is_empty()).take(4 * count),
    );
    found.extend(values.valid_values().cloned());
    found
}
