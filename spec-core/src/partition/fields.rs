//! The values of one field: those that its form proposes and those that it lists.

use indexmap::IndexSet;

use super::distinct::distinct;
use super::values::{Partitioner, Proposal, Values};
use super::{alternatives, arrays, objects, ranges, strings};
use crate::error::{Note, Notes};
use crate::judge::value_faults;
use crate::model::{Field, Form, Pick};
use crate::value::Value;

/// Hands each field to the module for its form.
pub(super) struct ByForm;

impl Partitioner for ByForm {
    fn values(&self, field: &Field, notes: &mut Notes) -> Values {
        let proposals = match &field.form {
            Form::Listed | Form::Formula => Vec::new(),
            Form::Ranges(ranges) => ranges::propose(ranges),
            Form::Text(shape) => strings::propose(field, shape, notes),
            Form::Array(form) => arrays::propose(self, field, form, notes),
            Form::Object(fields) => objects::propose(self, field, fields, notes),
            Form::AnyOf(fields) => alternatives::propose(self, fields, notes),
        };
        let values = collect(field, None, proposals);
        if values.valid_values().next().is_none() && !field.is_category() && notes.is_empty() {
            notes.push(no_values(field));
        }
        values
    }

    fn distinct(&self, field: &Field, values: &Values, count: usize) -> IndexSet<Value> {
        distinct(self, field, values, count)
    }
}

pub(super) fn no_values(field: &Field) -> Note {
    let hint = "widen its limits, use a smaller `step`, or list a value under `valid`";
    Note::error(field.span, "no valid value was found for this column", hint).into_warning()
}

/// Has the judge sort the proposals, and what the field lists, into valid and invalid. `own` is
/// the pick of a column whose value comes from other columns.
pub(super) fn collect(field: &Field, own: Option<Pick>, proposals: Vec<Proposal>) -> Values {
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
    for Proposal { value, reason, is_ordinary } in examples.chain(proposals) {
        let pick = Pick::Value(value);
        values.add(field, pick.clone(), Some(reason));
        ordinary = ordinary.or_else(|| values.valid.get_index_of(&pick).filter(|_| is_ordinary));
    }
    values.ordinary = ordinary.unwrap_or(0);
    for value in field.excluded.iter().flat_map(|other| ByForm.all_values(other)) {
        if value_faults(field, Some(&value)).len() <= 1 {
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
