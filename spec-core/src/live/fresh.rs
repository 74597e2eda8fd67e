//! How a value is made new for each case and run, while it stays what the case is there to test.

use indexmap::IndexMap;

use crate::expr::ColumnId;
use crate::judge::{self, value_faults};
use crate::model::{Field, Form, Model};
use crate::random::Random;
use crate::suite::Suite;
use crate::text::TextFormat;
use crate::value::{Scale, Value};

/// The letters of a mask, each with the characters that it stands for, the widest first.
const ALPHABETS: [(char, &str); 6] = [
    ('a', "abcdefghijklmnopqrstuvwxyz"),
    ('A', "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
    ('9', "0123456789"),
    ('1', "123456789"),
    ('x', "abcdef"),
    ('X', "ABCDEF"),
];
const KEPT: char = '.';

/// So many characters are replaced at most, among the first [`LONGEST_MASK`].
const MOST_REPLACED: usize = 12;
const LONGEST_MASK: usize = 48;

/// How many values a recipe is tried with, as a whole and under the rules.
const TRIALS: u64 = 16;

const WIDEST_RANGE: i64 = 1_000_000_000;

/// A text or a whole number of some inputs that a system might take only once.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fresh {
    /// The keys that lead to it, from the outermost.
    pub path: Vec<String>,
    /// Other columns that must get the same new value, such as a repeated address.
    pub copies: Vec<Vec<String>>,
    /// Its column says `"unique": true`. Any other is made new only where an answer shows the need.
    pub is_unique: bool,
    /// Where the value comes from.
    pub origin: Origin,
    /// `None` if no other value is like it, as for an empty text or a number at a limit.
    pub recipe: Option<Recipe>,
}

/// Who chose a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Casewise.
    MadeUp,
    /// The spec or the schema, as an example or a listed value.
    Documented,
    /// The user, with `--example` or `real`.
    Real,
}

/// The values that may stand in for one. They have its length, and the same faults if any.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Recipe {
    /// A letter for each of the text's first code points: `a` for any of a to z, `A` for A to Z,
    /// `9` for a digit, `1` for one but 0, `x` for a to f, `X` for A to F, and `.` to keep it.
    Mask(String),
    /// Any whole number from the first to the last.
    Between(i64, i64),
}

impl Recipe {
    /// One of the values, picked by the seed.
    pub fn apply(&self, value: &Value, seed: u64) -> Value {
        let mut random = Random::new(seed, 0);
        match (self, value) {
            (Recipe::Between(low, high), _) => {
                Value::number(low + random.below_wide(high - low + 1))
            }
            (Recipe::Mask(mask), Value::String(text)) => {
                let letters = mask.chars().chain(std::iter::repeat(KEPT));
                let replace = |(own, letter)| match ALPHABETS.iter().find(|it| it.0 == letter) {
                    Some((_, alphabet)) => char::from(*random.pick(alphabet.as_bytes())),
                    None => own,
                };
                Value::String(text.chars().zip(letters).map(replace).collect())
            }
            _ => value.clone(),
        }
    }
}

impl Fresh {
    /// The columns of these inputs, a case's or a control's, that hold free text or a whole number.
    pub fn of(suite: &Suite, inputs: &Value) -> Vec<Fresh> {
        let model = &*suite.model;
        let cells = judge::cells(model, inputs);
        model.ids().filter_map(|id| Fresh::of_column(model, inputs, id, cells[id.0]?)).collect()
    }

    /// The same for many inputs, each value of a column once. One whose recipe depends on the rest
    /// of its inputs has none.
    pub(crate) fn of_all<'v>(
        model: &'v Model,
        all: impl Iterator<Item = &'v Value>,
    ) -> IndexMap<(ColumnId, &'v Value), Fresh> {
        let mut found: IndexMap<_, Option<Fresh>> = IndexMap::new();
        let is_read: Vec<bool> = model.ids().map(|id| is_read(model, id)).collect();
        for inputs in all {
            for (id, cell) in model.ids().zip(judge::cells(model, inputs)) {
                let Some(value) = cell.filter(|value| value.is_scalar()) else { continue };
                let own = || Fresh::of_column(model, inputs, id, value);
                match found.get_mut(&(id, value)) {
                    None => drop(found.insert((id, value), own())),
                    Some(Some(known)) if is_read[id.0] && own().as_ref() != Some(known) => {
                        known.recipe = None;
                    }
                    Some(_) => {}
                }
            }
        }
        found.into_iter().filter_map(|(key, fresh)| Some((key, fresh?))).collect()
    }

    fn of_column(model: &Model, inputs: &Value, id: ColumnId, value: &Value) -> Option<Fresh> {
        let field = &*model.column(id).field;
        let recipe = match (&field.form, value) {
            (Form::Text(_) | Form::AnyOf(_), Value::String(text)) => mask(field, text),
            (Form::Ranges(_), Value::Number(_)) => between(field, value),
            _ if field.is_unique => None,
            _ => return None,
        };
        let origin = if field.real.contains(value) {
            Origin::Real
        } else if field.examples.contains(value) || field.valid.contains(value) {
            Origin::Documented
        } else {
            Origin::MadeUp
        };
        let (path, is_unique) = (keys(model, id), field.is_unique);
        let mut fresh = Fresh { path, copies: Vec::new(), is_unique, origin, recipe };
        if !fresh.keeps_verdict(model, inputs, id) {
            let cells = judge::cells(model, inputs);
            let equal = model.ids().filter(|&other| other != id && cells[other.0] == Some(value));
            fresh.copies = equal.map(|other| keys(model, other)).collect();
            if !fresh.keeps_verdict(model, inputs, id) {
                (fresh.recipe, fresh.copies) = (None, Vec::new());
            }
        }
        Some(fresh)
    }

    /// Puts a new value into the inputs, picked by the seed. Says whether there is one.
    pub fn apply(&self, inputs: &mut Value, seed: u64) -> bool {
        let Some((recipe, old)) = self.recipe.as_ref().zip(at(inputs, &self.path)) else {
            return false;
        };
        let new = recipe.apply(old, seed);
        for path in self.copies.iter().chain([&self.path]) {
            if let Some(place) = at(inputs, path) {
                *place = new.clone();
            }
        }
        true
    }

    /// Whether every condition and formula comes out as it did.
    fn keeps_verdict(&self, model: &Model, inputs: &Value, id: ColumnId) -> bool {
        let verdict = |inputs: &Value| {
            let cells = judge::cells(model, inputs);
            let truths: Vec<bool> = model.conditions().map(|it| it.cond.holds(&cells)).collect();
            (truths, judge::judge(model, &cells).faults.len())
        };
        !is_read(model, id) || {
            let before = verdict(inputs);
            (0..TRIALS).all(|seed| {
                let mut changed = inputs.clone();
                self.apply(&mut changed, seed);
                verdict(&changed) == before
            })
        }
    }
}

/// Whether a condition or a formula may depend on the column.
fn is_read(model: &Model, id: ColumnId) -> bool {
    model.conditions().any(|condition| condition.columns.contains(&id))
        || model.columns.iter().any(|column| column.formula.is_some())
}

/// The keys that lead to the column, from the outermost object down.
pub(crate) fn keys(model: &Model, id: ColumnId) -> Vec<String> {
    let mut keys: Vec<_> =
        model.lineage(id).map(|id| model.column(id).field.name.clone()).collect();
    keys.reverse();
    keys
}

fn at<'v>(inputs: &'v mut Value, path: &[String]) -> Option<&'v mut Value> {
    path.iter().try_fold(inputs, |object, key| match object {
        Value::Object(entries) => entries.iter_mut().find(|it| it.0 == *key).map(|it| &mut it.1),
        _ => None,
    })
}

fn faults(field: &Field, value: &Value) -> Vec<&'static str> {
    value_faults(field, Some(value)).into_iter().map(|fault| fault.slug).collect()
}

/// The characters that may change, each within its own kind.
fn mask(field: &Field, text: &str) -> Option<Recipe> {
    let original = Value::text(text);
    let wanted = faults(field, &original);
    let (is_plain, format) = match &field.form {
        Form::Text(shape) => {
            let is_plain = shape.patterns.is_empty() && field.excluded.is_empty();
            (is_plain && shape.format.is_none(), shape.format)
        }
        _ => (false, None),
    };
    let mut letters = String::new();
    for (position, (start, own)) in text.char_indices().take(LONGEST_MASK).enumerate() {
        let fits = |other: char| {
            let changed = format!("{}{other}{}", &text[..start], &text[start + 1..]);
            faults(field, &Value::String(changed)) == wanted
        };
        let is_open = letters.chars().filter(|&it| it != KEPT).count() < MOST_REPLACED
            && may_change(format, text, start);
        let mut kinds = ALPHABETS.iter().filter(|(_, all)| is_open && all.contains(own));
        let letter = kinds.find(|(_, all)| is_plain || all.chars().all(fits));
        letters.push(letter.map_or(KEPT, |it| it.0));
        // Characters that may each change alone may not all change together.
        let recipe = Recipe::Mask(letters.clone());
        let is_like = |seed| faults(field, &recipe.apply(&original, seed)) == wanted;
        if letter.is_some() && !is_plain && !(0..TRIALS).all(is_like) {
            letters.replace_range(position.., ".");
        }
    }
    let letters = letters.trim_end_matches(KEPT);
    (!letters.is_empty()).then(|| Recipe::Mask(letters.to_owned()))
}

/// A host stays as it is, so that a system which mails or fetches meets no stranger's.
fn may_change(format: Option<TextFormat>, text: &str, start: usize) -> bool {
    let host_end = text.find("://").map(|scheme| {
        let host = scheme + "://".len();
        text[host..].find('/').map_or(text.len(), |slash| host + slash)
    });
    match (format, host_end, text.find('@')) {
        (_, Some(end), _) => start > end,
        (_, _, Some(sign)) => start < sign,
        (format, ..) => matches!(format, None | Some(TextFormat::Uuid)),
    }
}

/// The numbers well inside the range that the value is well inside.
fn between(field: &Field, value: &Value) -> Option<Recipe> {
    let Form::Ranges(ranges) = &field.form else { return None };
    let is_plain = ranges.is_whole && ranges.scale == Scale::Number && ranges.multiple.is_none();
    let own = value.as_i64().filter(|own| is_plain && (2..WIDEST_RANGE).contains(own))?;
    let interval =
        ranges.intervals.iter().find(|it| it.contains(rust_decimal::Decimal::from(own)))?;
    let whole = |end: Option<rust_decimal::Decimal>| i64::try_from(end?).ok();
    let low = whole(interval.first(ranges.step)).map_or(2, |it| it.saturating_add(2).max(2));
    let high =
        whole(interval.last(ranges.step)).map_or(WIDEST_RANGE, |it| it - 2).min(WIDEST_RANGE);
    let is_free = field.invalid.iter().all(|it| it.as_i64().is_none_or(|it| it < low || it > high));
    (low < high && (low..=high).contains(&own) && is_free && field.excluded.is_empty())
        .then_some(Recipe::Between(low, high))
}
