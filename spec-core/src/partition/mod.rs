//! Proposes each column's values, with reasons. The judge says which of them are valid.

mod alternatives;
mod arrays;
mod distinct;
mod keys;
mod objects;
mod ranges;
mod sizes;
mod strings;

use indexmap::IndexMap;

pub(crate) use arrays::array_of;
pub(crate) use keys::EXTRA_KEY;
#[cfg(feature = "schema")]
pub(crate) use keys::OtherKeys;
pub(crate) use ranges::tested_intervals;

use crate::error::{Note, Notes};
use crate::expr::ColumnId;
use crate::judge::flaws;
use crate::model::{Field, Form, MAX_VALUES, Model, Pick};
use crate::value::Value;

/// One column's values, each with the reason that it is tested.
#[derive(Debug, Clone, Default)]
pub(crate) struct Values {
    pub valid: IndexMap<Pick, Reason>,
    pub invalid: IndexMap<Pick, Reason>,
    /// The valid value that stands by while another column is wrong.
    ordinary: usize,
    /// Values that gave way to ones that keep the rules. A locked case may still have them.
    pub replaced: Vec<Pick>,
}

/// Completes a sentence that starts with the value. Listed values need none.
pub(crate) type Reason = Option<String>;

struct Proposal {
    value: Value,
    note: String,
    is_ordinary: bool,
}

impl Proposal {
    fn new(value: Value, note: impl Into<String>) -> Proposal {
        Proposal { value, note: note.into(), is_ordinary: false }
    }
}

impl Values {
    pub fn ordinary(&self) -> &Pick {
        self.valid.get_index(self.ordinary).map_or(&Pick::Absent, |(pick, _)| pick)
    }

    /// Puts values in the place of one that is as valid or invalid as they are.
    pub fn replace(&mut self, old: &Pick, new: Vec<(Pick, Reason)>) {
        let is_valid = self.valid.contains_key(old);
        let mut ordinary = self.ordinary().clone();
        if let Some((first, _)) = new.first().filter(|_| ordinary == *old) {
            ordinary = first.clone();
        }
        let list = if is_valid { &mut self.valid } else { &mut self.invalid };
        let Some((at, old, _)) = list.shift_remove_full(old) else { return };
        for (pick, reason) in new.into_iter().rev() {
            if !list.contains_key(&pick) {
                list.shift_insert(at, pick, reason);
            }
        }
        self.ordinary = self.valid.get_index_of(&ordinary).unwrap_or(0);
        self.replaced.push(old);
    }

    /// The valid values that are neither absent nor made from other columns, the ordinary first.
    fn valid_values(&self) -> impl Iterator<Item = &Value> {
        let others = self.valid.keys().filter(|&pick| pick != self.ordinary());
        [self.ordinary()].into_iter().chain(others).filter_map(|pick| match pick {
            Pick::Value(value) => Some(value),
            _ => None,
        })
    }

    /// The valid values and then the invalid ones. `None` is absent.
    fn cells(&self) -> impl Iterator<Item = Option<&Value>> {
        self.valid.keys().chain(self.invalid.keys()).map(Pick::cell)
    }

    pub fn add(&mut self, field: &Field, pick: Pick, reason: Reason) {
        if pick.cell().is_some_and(|value| field.untested.contains(value)) {
            return;
        }
        if flaws(field, pick.cell()).is_empty() {
            self.valid.entry(pick).or_insert(reason);
        } else if !field.skips_invalid {
            self.invalid.entry(pick).or_insert(reason);
        }
    }
}

/// The values of each column, by its id.
pub(crate) fn partition(model: &Model, notes: &mut Notes) -> Vec<Values> {
    let values = |id: ColumnId| {
        let field = &model.column(id).field;
        let mut own = Notes::default();
        let mut values = match field.form {
            Form::Object(_) => collect(field, Some(Pick::Opened), Vec::new()),
            Form::Formula => collect(field, Some(Pick::Derived), Vec::new()),
            Form::Listed => collect(field, None, alternatives::propose_from_definitions(model, id)),
            _ => field_values(field, &mut own),
        };
        if values.valid.is_empty() && own.is_empty() {
            own.push(no_values(field));
        }
        // Where a part of a column has no values, the rest can still be tested.
        let is_untestable = values.valid.is_empty();
        notes.extend(
            own.into_iter().map(|note| Note { is_error: note.is_error || is_untestable, ..note }),
        );
        let count = values.valid.len() + values.invalid.len();
        if count > MAX_VALUES {
            let message = format!("this column has {count} values, and the limit is {MAX_VALUES}");
            notes.error(field.span, message, "list one value of each class, or use fewer ranges");
        }
        if model.may_not_apply(id) {
            values.valid.entry(Pick::Absent).or_default();
        }
        if model.lineage(id).any(|id| model.column(id).field.skips_invalid) {
            values.invalid.clear();
        }
        values
    };
    model.ids().map(values).collect()
}

/// Every value that a field is tested with on its own, valid or not.
pub(crate) fn all_values(field: &Field) -> Vec<Value> {
    let values = quiet_values(field);
    values.valid_values().chain(values.invalid.keys().filter_map(Pick::cell)).cloned().collect()
}

/// The values of a field that is judged whole, as an array's items are.
fn field_values(field: &Field, notes: &mut Notes) -> Values {
    let proposals = match &field.form {
        Form::Listed | Form::Formula => Vec::new(),
        Form::Ranges(ranges) => ranges::propose(ranges),
        Form::Text(shape) => strings::propose(field, shape, notes),
        Form::Array(form) => arrays::propose(field, form, notes),
        Form::Object(fields) => objects::propose(field, fields, notes),
        Form::AnyOf(fields) => alternatives::propose(fields, notes),
    };
    let values = collect(field, None, proposals);
    if values.valid_values().next().is_none() && !field.is_category() && notes.is_empty() {
        notes.push(no_values(field));
    }
    values
}

/// The same, where what is wrong with the field is told elsewhere.
fn quiet_values(field: &Field) -> Values {
    field_values(field, &mut Notes::default())
}

fn no_values(field: &Field) -> Note {
    let hint = "widen its limits, use a smaller `step`, or list a value under `valid`";
    Note::error(field.span, "no valid value was found for this column", hint).into_warning()
}

/// Has the judge sort the proposals, and what the field lists, into valid and invalid. `own` is
/// the pick of a column whose value comes from other columns.
fn collect(field: &Field, own: Option<Pick>, proposals: Vec<Proposal>) -> Values {
    let mut values = Values::default();
    let is_opened = own == Some(Pick::Opened);
    values.valid.extend(own.map(|pick| (pick, None)));
    for value in &field.valid {
        if !(is_opened && matches!(value, Value::Object(_))) {
            values.add(field, Pick::Value(value.clone()), None);
        }
    }
    let mut ordinary = (!values.valid.is_empty()).then_some(0);
    let example = |value: &Value| Proposal {
        is_ordinary: true,
        ..Proposal::new(value.clone(), "is an example")
    };
    let examples = field.examples.iter().filter(|_| !is_opened).map(example);
    for Proposal { value, note, is_ordinary } in examples.chain(proposals) {
        let pick = Pick::Value(value);
        values.add(field, pick.clone(), Some(note));
        ordinary = ordinary.or_else(|| values.valid.get_index_of(&pick).filter(|_| is_ordinary));
    }
    values.ordinary = ordinary.unwrap_or(0);
    for value in field.excluded.iter().flat_map(|other| all_values(other)) {
        if flaws(field, Some(&value)).len() <= 1 {
            values.add(field, Pick::Value(value), Some("is next to what is ruled out".into()));
        }
    }
    for value in field.other_types.iter().flat_map(|kind| kind.samples()) {
        if values.valid.is_empty() {
            values.add(field, Pick::Value(value), None);
        }
    }
    for value in &field.invalid {
        values.add(field, Pick::Value(value.clone()), None);
    }
    if field.nullable.is_some() {
        values.add(field, Pick::Value(Value::Null), Some("is allowed".into()));
    }
    if field.optional.is_some() {
        values.add(field, Pick::Absent, Some("is left out".into()));
    }
    values
}

fn untested_length(field: &Field, limit: usize, most: usize) -> Note {
    let message = format!("the length limit {limit} is above {most}, so it is not tested");
    Note::error(field.span, message, "test it by hand, or remove it").into_warning()
}
