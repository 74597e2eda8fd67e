//! Arrays: sizes around each limit, a duplicate, and each value of the items.

use std::cell::Cell;
use std::collections::HashSet;

use itertools::Itertools;

use super::packs::packs;
use super::values::{Partitioner, Proposal, Values, untested_length};
use super::ways_out::WaysOut;
use crate::error::Notes;
use crate::judge::allows;
use crate::model::{ArrayForm, Field, Form, Kind, Pick};
use crate::value::Value;

/// Every item is written into the test, unlike the characters of a long string.
const MAX_TESTED_ITEMS: usize = 10_000;

/// The characters of all an array's items together, past which it is not tested.
const MAX_TESTED_TEXT: usize = 4 << 20;

/// The size that shows a loop at work, and is still easy to read.
const FEW: usize = 3;

/// How long an array grows to put a bad item last in it.
const MOST_BEFORE_BAD: usize = 5;

/// How many of the items' valid values one array holds.
const MOST_PACKED: usize = 8;

/// The values for each position of an array.
struct Items<'a> {
    inner: &'a dyn Partitioner,
    form: &'a ArrayForm,
    prefix: Vec<Values>,
    rest: Values,
    ways_out: WaysOut<'a>,
    /// Some array was left out for the length of its strings.
    is_too_large: Cell<bool>,
}

pub(super) fn propose(
    inner: &dyn Partitioner,
    field: &Field,
    form: &ArrayForm,
    notes: &mut Notes,
) -> Vec<Proposal> {
    if let Some(limit) = form.max_items.or(Some(form.min_items)).filter(|&n| n > MAX_TESTED_ITEMS) {
        notes.push(untested_length(field, limit, MAX_TESTED_ITEMS));
    }
    let mut items = Items::new(inner, form, notes);
    let mut plain = None;
    if !field.excluded.is_empty() {
        // Where this one is ruled out, that is its only fault.
        plain = items.fill(0, Vec::new(), items.usual_size());
        items.ways_out = WaysOut::new(inner, field, form, &items.rest);
    }
    let mut proposals = items.sizes();
    proposals.extend(plain.map(|array| Proposal::new(array, "has a few items")));
    proposals.extend(items.boundary_items());
    proposals.extend(items.duplicate());
    proposals.extend(items.bad_items());
    for other in &field.excluded {
        if let Form::Array(other) = &other.form {
            proposals.extend(items.escapes(other));
        }
    }
    if items.is_too_large.get() {
        let message =
            format!("lists with more than {MAX_TESTED_TEXT} characters in all are not tested");
        notes.warn(field.span, message, "test the largest by hand, or lower the limits");
    }
    proposals
}

/// The bytes of the strings in a value, and one for each other part.
fn text_within(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(text_within).sum(),
        Value::Object(entries) => entries.iter().map(|(_, value)| text_within(value)).sum(),
        _ => 1,
    }
}

/// Short arrays that differ in their first item.
pub(super) fn with_distinct_heads(
    inner: &dyn Partitioner,
    form: &ArrayForm,
    count: usize,
) -> Vec<Value> {
    let heads = inner.distinct(form.field_at(0), &inner.quiet_values(form.field_at(0)), count);
    if form.min_items <= 1 {
        return heads.into_iter().map(|head| Value::Array(vec![head])).collect();
    }
    let items = Items::new(inner, form, &mut Notes::default());
    heads.into_iter().filter_map(|head| items.fill(0, vec![head], form.min_items)).collect()
}

/// A valid array of this size, which has the `wanted` items and none of the `unwanted`.
pub(super) fn array_of(
    inner: &dyn Partitioner,
    form: &ArrayForm,
    size: usize,
    wanted: Vec<Value>,
    unwanted: &[Value],
) -> Option<Value> {
    let mut items = Items::new(inner, form, &mut Notes::default());
    let rest = &mut items.rest;
    let ordinary = rest.ordinary().clone();
    rest.valid.retain(|pick, _| pick.cell().is_some_and(|value| !unwanted.contains(value)));
    rest.ordinary = rest.valid.get_index_of(&ordinary).unwrap_or(0);
    items.fill(size.checked_sub(wanted.len())?.min(form.prefix.len()), wanted, size)
}

impl<'a> Items<'a> {
    fn new(inner: &'a dyn Partitioner, form: &'a ArrayForm, notes: &mut Notes) -> Self {
        let prefix = form.prefix.iter().map(|field| inner.values(field, notes)).collect();
        Items {
            inner,
            form,
            prefix,
            rest: inner.values(&form.items, notes),
            ways_out: WaysOut::default(),
            is_too_large: false.into(),
        }
    }

    fn max(&self) -> usize {
        self.form.max_items.unwrap_or(usize::MAX)
    }

    /// The most items after the prefix, beside those that keep the array from being ruled out.
    fn room(&self) -> usize {
        self.max().saturating_sub(self.prefix.len() + self.ways_out.beside(&[]).len())
    }

    fn usual_size(&self) -> usize {
        let usual = if self.prefix.is_empty() { FEW } else { self.prefix.len() };
        usual.clamp(self.form.min_items, self.max())
    }

    fn sizes(&self) -> Vec<Proposal> {
        let (min, max) = (self.form.min_items, self.form.max_items);
        let usual = self.usual_size();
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

    fn boundary_items(&self) -> Vec<Proposal> {
        let mut proposals = Vec::new();
        for (at, values) in self.prefix.iter().enumerate() {
            for value in values.cells().flatten() {
                let note = "has a boundary value of one position";
                proposals.extend(self.holding(at, vec![value.clone()], note));
            }
        }
        let start = self.prefix.len();
        let valid: Vec<Value> = self.rest.valid_values().cloned().collect();
        if valid.len() > 1 {
            let most = self.room().clamp(1, MOST_PACKED);
            // Items with rare fields are meant to stay small.
            let is_sparse = self.form.items.has_part(|part| part.is_rare);
            for pack in packs(valid, most, |value| is_sparse.then_some(value)) {
                let note = "has its items' boundary values";
                proposals.extend(self.holding(start, pack, note));
            }
        }
        proposals
    }

    fn duplicate(&self) -> Option<Proposal> {
        let (start, needed) = (self.prefix.len(), self.ways_out.beside(&[]));
        let mut valid = needed.iter().chain(self.rest.valid_values()).unique();
        let ordinary = valid.next()?;
        // Apart where there is room, for code that compares only neighbours.
        let between = valid.next().filter(|_| self.form.is_unique && self.max() > start + 2);
        let twice = [Some(ordinary), between, Some(ordinary)].into_iter().flatten();
        self.holding(start, twice.cloned().collect(), "has an item twice")
    }

    /// The bad item comes last and first by turns, for code that checks only one end.
    fn bad_items(&self) -> impl Iterator<Item = Proposal> {
        let start = self.prefix.len();
        let longest = self.max().min(self.form.min_items.max(start + MOST_BEFORE_BAD));
        let bad = self.rest.invalid.keys().filter_map(Pick::cell).enumerate();
        bad.filter_map(move |(turn, bad)| {
            let can_end = |&at: &usize| self.fill(0, Vec::new(), at + 1).is_some();
            let last = (turn % 2 == 0).then(|| (start..longest).rfind(can_end)).flatten();
            let has_room_after = last.is_none() && self.room() > 1;
            let after = self.rest.valid_values().next().filter(|_| has_room_after);
            let given = [bad].into_iter().chain(after).cloned().collect();
            self.holding(last.unwrap_or(start), given, "has one bad item")
        })
    }

    /// An array escapes `not` by one item that the other form refuses.
    fn escapes(&self, other: &ArrayForm) -> Vec<Proposal> {
        let mut proposals = Vec::new();
        for at in 0..=other.prefix.len().max(self.prefix.len()) {
            let (ours, theirs) = (self.form.field_at(at), other.field_at(at));
            let escapes = |value: &Value| allows(ours, value) && !allows(theirs, value);
            let samples = Kind::JSON.into_iter().flat_map(Kind::samples);
            for value in
                self.inner.all_values(theirs).into_iter().chain(samples).filter(escapes).take(FEW)
            {
                proposals.extend(self.holding(at, vec![value], "avoids what is ruled out"));
            }
        }
        proposals
    }

    /// The shortest array of a valid size with the given items from `start` on.
    fn holding(&self, start: usize, given: Vec<Value>, note: &str) -> Option<Proposal> {
        let least = self.form.min_items.max(self.prefix.len().min(self.max()));
        let end = start + given.len();
        let taken = self.prefix.len() + end.saturating_sub(start.max(self.prefix.len()));
        let size = match self.ways_out.beside(&given).len() {
            0 => end.max(least),
            needed => end.max(least).max((taken + needed).min(self.max())),
        };
        let array = self.fill(start, given, size).filter(|_| size <= self.max())?;
        Some(Proposal::new(array, note))
    }

    /// An array of the size, with the given items from `start` on and valid ones around them.
    fn fill(&self, start: usize, given: Vec<Value>, size: usize) -> Option<Value> {
        let form = self.form;
        if size > MAX_TESTED_ITEMS + 1 {
            return None;
        }
        let choices = |field: &Field, values: &Values| match form.is_unique {
            true => self.inner.distinct(field, values, size + given.len()),
            false => values.valid_values().take(1).cloned().collect(),
        };
        let rest = choices(&form.items, &self.rest);
        let mut needed = self.ways_out.beside(&given).into_iter().peekable();
        let mut used: HashSet<Value> = given.iter().cloned().chain(needed.clone()).collect();
        let (mut array, mut next, mut text) = (Vec::new(), 0, 0);
        for at in 0..size {
            text += array.last().map_or(0, text_within);
            if text > MAX_TESTED_TEXT {
                self.is_too_large.set(true);
                return None;
            }
            let mut is_free = |value: &Value| !form.is_unique || used.insert(value.clone());
            array.push(
                match (at.checked_sub(start).and_then(|at| given.get(at)), self.prefix.get(at)) {
                    (Some(value), _) => value.clone(),
                    (None, Some(values)) => {
                        choices(form.field_at(at), values).into_iter().find(is_free)?
                    }
                    (None, None) if needed.peek().is_some() => needed.next()?,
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
