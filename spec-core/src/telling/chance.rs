//! Valid values by chance, spread over all that a column allows.
//!
//! Values are often like others in the same case: equal to them, near them, or a part of them. Code
//! turns on such likenesses, and independent draws almost never have one.

use itertools::Itertools;

use super::line::Line;
use crate::judge::is_usable;
use crate::model::{ArrayForm, Field, Form};
use crate::partition::Parts;
use crate::random::Random;
use crate::value::{Value, short_hash};

pub(crate) const DRAWN: &str = "is drawn by chance";

/// Of this many draws in a row, one falls in each equal share of a range or of its magnitudes.
const SHARES: usize = 8;

/// The valid cases that a person can still look through.
const USUAL_SUITE: usize = 46;

/// About how many values free text, a pattern or a list asks for, and the most that any column does.
const USUAL_COUNT: usize = 16;
const MOST_COUNT: usize = 24;

/// The items of a list beyond its minimum: of plain values, of choices, and of a list within one.
const MOST_ITEMS: usize = 12;
const MOST_OPERATIONS: usize = 40;
const MOST_INNER_ITEMS: usize = 4;

/// A list that must be longer than this is data, and too long to read in many cases.
const LONGEST_DRAWN: usize = 64;

const DEEPEST: usize = 4;

pub(crate) struct Drawer<'a> {
    field: &'a Field,
    parts: &'a Parts<'a>,
    is_eager: bool,
    /// The column's values depend on its name, so that those of other columns can come and go.
    seed: u64,
}

struct Draw<'a> {
    drawer: &'a Drawer<'a>,
    turn: usize,
    random: Random,
    /// The numbers and strings that the case has so far.
    earlier: &'a mut Vec<Value>,
}

impl<'a> Drawer<'a> {
    pub(super) fn new(
        field: &'a Field,
        parts: &'a Parts,
        is_eager: bool,
        path: &str,
        seed: u64,
    ) -> Self {
        let own = u64::from_str_radix(&short_hash(path), 16).unwrap_or(0);
        Drawer { field, parts, is_eager, seed: seed.wrapping_add(own) }
    }

    /// How many turns the column asks for, with the `taken` ones that have its other values. It asks
    /// for fewer where many cases are `combined` already, and takes more where another column does.
    pub fn turns(&self, taken: usize, combined: usize) -> usize {
        let thrift = if self.is_eager { 1 } else { 2 };
        match self.count_of(self.field) / thrift {
            0 => 0,
            count => (USUAL_SUITE / thrift)
                .saturating_sub(combined)
                .clamp(taken + count / 2, taken + 2 * count),
        }
    }

    fn count_of(&self, field: &Field) -> usize {
        match &field.form {
            Form::Ranges(ranges) => {
                let line = Line::new(field, ranges, self.is_eager);
                let steps = if line.is_explored() { line.steps().max(1) } else { 1 };
                (2 * steps.ilog2() as usize).min(MOST_COUNT)
            }
            Form::Text(shape) if shape.format.is_some() && !self.is_eager => 0,
            Form::Text(_) | Form::Array(_) => USUAL_COUNT,
            _ => field.parts().map(|part| self.count_of(part)).max().unwrap_or(0),
        }
    }

    /// The column's value in this turn. Its numbers and strings are added to the `earlier` ones.
    pub fn draw(&self, turn: usize, earlier: &mut Vec<Value>) -> Option<Value> {
        let mut shares = (0..SHARES).collect_vec();
        Random::new(self.seed, (2 * (turn / SHARES)) as u64).shuffle(&mut shares);
        let random = Random::new(self.seed, (2 * turn + 1) as u64);
        Draw { drawer: self, turn, random, earlier }.value(
            self.field,
            (shares[turn % SHARES], SHARES),
            0,
        )
    }
}

impl Draw<'_> {
    fn value(&mut self, field: &Field, share: (usize, usize), depth: usize) -> Option<Value> {
        let value = match &field.form {
            Form::Ranges(_) | Form::Text(_) => self.scalar(field, share, depth),
            _ if depth > DEEPEST => None,
            Form::Array(form) => self.list(form, share, depth),
            Form::Object(fields) => {
                let entries = fields
                    .iter()
                    .filter_map(|field| Some((&*field.name, self.part(field, depth)?)));
                Some(Value::object(entries))
            }
            Form::AnyOf(all) if !all.is_empty() => {
                let alternative = self.random.pick(all);
                self.value(alternative, share, depth).or_else(|| self.listed(alternative))
            }
            _ => None,
        };
        value.filter(|value| is_usable(field, value))
    }

    /// An item or a field, which is now and then one of its own boundary values, or absent.
    fn part(&mut self, field: &Field, depth: usize) -> Option<Value> {
        let may_lack = field.optional == Some(true) || field.nullable == Some(true);
        let drawn = !self.random.one_in(if may_lack { 3 } else { 10 });
        drawn.then(|| self.value(field, (0, 1), depth + 1)).flatten().or_else(|| self.listed(field))
    }

    fn listed(&mut self, field: &Field) -> Option<Value> {
        let mut cells = self.drawer.parts.short_cells(field);
        (!cells.is_empty()).then(|| cells.swap_remove(self.random.below(cells.len())))?
    }

    fn scalar(&mut self, field: &Field, share: (usize, usize), depth: usize) -> Option<Value> {
        let given = field.examples.iter().chain(&field.also).collect_vec();
        let model = if !given.is_empty() && self.random.one_in(2) {
            Some(*self.random.pick(&given))
        } else {
            let is_alike = |value: &&Value| match &field.form {
                Form::Ranges(ranges) => ranges.scale.point(value).is_some(),
                _ => value.as_str().is_some(),
            };
            let alike = self.earlier.iter().filter(is_alike).collect_vec();
            let is_taken = !alike.is_empty() && self.random.one_in(if depth > 0 { 2 } else { 3 });
            is_taken.then(|| *self.random.pick(&alike))
        };
        let random = &mut self.random;
        let value = match &field.form {
            Form::Ranges(ranges) => {
                let line = Line::new(field, ranges, self.drawer.is_eager);
                let near = model.and_then(|it| line.draw_near(ranges.scale.point(it)?, random));
                line.value(near.or_else(|| line.draw(share, random))?)
            }
            Form::Text(shape) => {
                let like = model.and_then(Value::as_str).and_then(|text| {
                    // An item is mostly repeated as it is, since it may be a key.
                    let is_same = depth > 0 && !random.one_in(4) && shape.faults(text).is_empty();
                    if is_same { Some(text.to_owned()) } else { shape.draw_like(text, random) }
                });
                like.or_else(|| shape.draw(self.turn + self.earlier.len(), random))
                    .map(Value::String)
            }
            _ => None,
        };
        self.earlier.extend(value.clone());
        value
    }

    fn list(&mut self, form: &ArrayForm, (at, of): (usize, usize), depth: usize) -> Option<Value> {
        let is_choice =
            form.items.has_part(|it| it.is_category() || matches!(it.form, Form::AnyOf(_)));
        let most = match depth {
            0 if is_choice => MOST_OPERATIONS,
            0 => MOST_ITEMS,
            _ => MOST_INNER_ITEMS,
        };
        let least = form.min_items.max(form.prefix.len()).max(usize::from(depth == 0));
        let most = form.max_items.unwrap_or(usize::MAX).min(least.checked_add(most)?);
        let lengths =
            (most + 1).checked_sub(least).filter(|&it| it > 0 && least <= LONGEST_DRAWN)?;
        let length = least + (at * lengths + self.random.below(lengths)) / of;
        let items = (0..length).map(|at| self.part(form.field_at(at), depth));
        let items: Vec<Value> = items.collect::<Option<_>>()?;
        Some(Value::Array(if form.is_unique {
            items.into_iter().unique().collect()
        } else {
            items
        }))
    }
}
