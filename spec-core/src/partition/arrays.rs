//! Arrays: sizes around each limit, a duplicate, and each value of the items.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::{Proposal, Values, all_values, field_values, untested_length};
use crate::error::Notes;
use crate::judge::flaws;
use crate::spec::{ArrayForm, Field, Form, Kind, Pick};
use crate::value::Value;

/// Every item is written into the test, unlike the characters of a long string.
const MAX_TESTED_ITEMS: usize = 10_000;

/// The size that shows a loop at work, and is still easy to read.
const FEW: usize = 3;

/// How long an array grows to put a bad item last in it.
const MOST_BEFORE_BAD: usize = 5;

/// The values for each position of an array.
struct Items<'a> {
    form: &'a ArrayForm,
    prefix: Vec<Values>,
    rest: Values,
}

pub(super) fn propose(field: &Field, form: &ArrayForm, notes: &mut Notes) -> Vec<Proposal> {
    if let Some(limit) = form.max_items.or(Some(form.min_items)).filter(|&n| n > MAX_TESTED_ITEMS) {
        notes.push(untested_length(field, limit, MAX_TESTED_ITEMS));
    }
    let items = Items::new(form, notes);
    let mut proposals = items.sizes();
    let (min, max) = (form.min_items, form.max_items.unwrap_or(usize::MAX));
    let mut propose = |start: usize, given: Vec<Value>, note: &str| {
        let size = (start + given.len()).max(min).max(form.prefix.len().min(max));
        let array = items.fill(start, given, size).filter(|_| size <= max);
        proposals.extend(array.map(|array| Proposal::new(array, note)));
    };
    for (at, values) in items.prefix.iter().enumerate() {
        for value in values.valid.keys().chain(values.invalid.keys()).filter_map(Pick::cell) {
            propose(at, vec![value.clone()], "has a boundary value of one position");
        }
    }
    let start = form.prefix.len();
    let valid: Vec<Value> = items.rest.valid_values().cloned().collect();
    for chunk in valid.chunks(max.saturating_sub(start).clamp(1, 8)).filter(|_| valid.len() > 1) {
        propose(start, chunk.to_vec(), "has its items' boundary values");
    }
    let ordinary = valid.first();
    if let Some(ordinary) = ordinary {
        // Apart where there is room, for code that compares only neighbours.
        let between = valid.get(1).filter(|_| form.is_unique && max > start + 2);
        let twice = [Some(ordinary), between, Some(ordinary)].into_iter().flatten();
        propose(start, twice.cloned().collect(), "has an item twice");
    }
    for (turn, wrong) in items.rest.invalid.keys().filter_map(Pick::cell).enumerate() {
        // The bad item comes last and first by turns, for code that checks only one end.
        let longest = (start..max.min(min.max(start + MOST_BEFORE_BAD))).rev();
        let last = longest
            .filter(|_| turn % 2 == 0)
            .find(|&at| items.fill(0, Vec::new(), at + 1).is_some());
        let after = ordinary.filter(|_| last.is_none() && max > start + 1);
        propose(
            last.unwrap_or(start),
            [wrong].into_iter().chain(after).cloned().collect(),
            "has one bad item",
        );
    }
    // An array escapes `not` by one item that the other form refuses.
    for other in &field.excluded {
        let Form::Array(other) = &other.form else { continue };
        for at in 0..=other.prefix.len().max(start) {
            let escapes = |value: &&Value| {
                flaws(form.field_at(at), Some(value)).is_empty()
                    && !flaws(other.field_at(at), Some(value)).is_empty()
            };
            let candidates =
                [all_values(other.field_at(at)), Kind::JSON.map(Kind::samples).concat()].concat();
            for value in candidates.iter().filter(escapes).take(FEW) {
                propose(at, vec![value.clone()], "avoids what is ruled out");
            }
        }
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
    let mut items = Items::new(form, &mut Notes::default());
    let rest = &mut items.rest;
    let ordinary = rest.ordinary().clone();
    rest.valid.retain(|pick, _| pick.cell().is_some_and(|value| !unwanted.contains(value)));
    rest.ordinary = rest.valid.get_index_of(&ordinary).unwrap_or(0);
    items.fill(size.checked_sub(wanted.len())?.min(form.prefix.len()), wanted, size)
}

impl<'a> Items<'a> {
    fn new(form: &'a ArrayForm, notes: &mut Notes) -> Self {
        let prefix = form.prefix.iter().map(|field| field_values(field, notes)).collect();
        Items { form, prefix, rest: field_values(&form.items, notes) }
    }

    fn sizes(&self) -> Vec<Proposal> {
        let (min, max) = (self.form.min_items, self.form.max_items);
        let usual = if self.prefix.is_empty() { FEW } else { self.prefix.len() };
        let usual = usual.clamp(min, max.unwrap_or(usize::MAX));
        let sizes = [
            (Some(min), "has the fewest items allowed"),
            (max, "has the most items allowed"),
            (Some(usual), "has a few items"),
            (min.checked_add(1), "has one item more than the fewest"),
            (max.and_then(|max| max.checked_sub(1)), "has one item fewer than the most"),
            (min.checked_sub(1), "has too few items"),
            (max.and_then(|max| max.checked_add(1)), "has too many items"),
        ];
        let propose = |(size, note): (Option<usize>, &str)| {
            let array = self.fill(0, Vec::new(), size?)?;
            Some(Proposal { is_ordinary: size == Some(usual), ..Proposal::new(array, note) })
        };
        sizes.into_iter().filter_map(propose).collect()
    }

    /// An array of the size, with the given items from `start` on and valid ones around them.
    fn fill(&self, start: usize, given: Vec<Value>, size: usize) -> Option<Value> {
        let form = self.form;
        if size > MAX_TESTED_ITEMS + 1 {
            return None;
        }
        let choices = |field: &Field, values: &Values| match form.is_unique {
            true => distinct(field, values, size + given.len()),
            false => values.valid_values().take(1).cloned().collect(),
        };
        let rest = choices(&form.items, &self.rest);
        let mut used: HashSet<Value> = given.iter().cloned().collect();
        let (mut array, mut next) = (Vec::new(), 0);
        for at in 0..size {
            let mut is_free = |value: &Value| !form.is_unique || used.insert(value.clone());
            array.push(
                match (at.checked_sub(start).and_then(|at| given.get(at)), self.prefix.get(at)) {
                    (Some(value), _) => value.clone(),
                    (None, Some(values)) => {
                        choices(form.field_at(at), values).into_iter().find(is_free)?
                    }
                    (None, None) => {
                        while !is_free(rest.get_index(next)?) {
                            next += 1;
                        }
                        rest[next].clone()
                    }
                },
            );
        }
        Some(Value::Array(array))
    }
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
            let items = Items::new(form, &mut Notes::default());
            let firsts =
                distinct(form.field_at(0), items.prefix.first().unwrap_or(&items.rest), count);
            more.extend(
                firsts
                    .into_iter()
                    .filter_map(|first| items.fill(0, vec![first], form.min_items.max(1))),
            );
        }
        (Form::AnyOf(alternatives), _) => {
            for each in alternatives {
                more.extend(distinct(each, &field_values(each, &mut Notes::default()), count));
            }
        }
        (Form::Listed, _) if !field.is_category() => {
            more.extend(
                (1..=count).flat_map(|n| [Value::text(format!("text {n}")), Value::number(n)]),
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
