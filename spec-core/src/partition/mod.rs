//! Proposes each column's values, with reasons. The judge says which of them are valid.

mod alternatives;
mod arrays;
mod distinct;
mod fields;
mod keys;
mod objects;
mod ranges;
mod sizes;
mod strings;
mod values;

pub(crate) use keys::EXTRA_KEY;
pub(crate) use ranges::tested_intervals;
pub(crate) use values::{Reason, Values};

use crate::error::{Note, Notes};
use crate::expr::ColumnId;
use crate::model::{ArrayForm, Field, Form, MAX_VALUES, Model, Pick};
use crate::value::Value;
use fields::{ByForm, collect, no_values};
use values::Partitioner;

/// The values of each column, by its id.
pub(crate) fn partition(model: &Model, notes: &mut Notes) -> Vec<Values> {
    let values = |id: ColumnId| {
        let field = &model.column(id).field;
        let mut own = Notes::default();
        let mut values = match field.form {
            Form::Object(_) => collect(field, Some(Pick::Opened), Vec::new()),
            Form::Formula => collect(field, Some(Pick::Derived), Vec::new()),
            Form::Listed => {
                collect(field, None, alternatives::propose_from_definitions(&ByForm, model, id))
            }
            _ => ByForm.values(field, &mut own),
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
    ByForm.all_values(field)
}

/// The valid values of a field on its own, the ordinary one first. `None` is absent.
pub(crate) fn valid_cells(field: &Field) -> Vec<Option<Value>> {
    let values = ByForm.quiet_values(field);
    let absent = values.valid.contains_key(&Pick::Absent).then_some(None);
    values.valid_values().cloned().map(Some).chain(absent).collect()
}

/// A valid array of this size, which has the `wanted` items and none of the `unwanted`.
pub(crate) fn array_of(
    form: &ArrayForm,
    size: usize,
    wanted: Vec<Value>,
    unwanted: &[Value],
) -> Option<Value> {
    arrays::array_of(&ByForm, form, size, wanted, unwanted)
}

/// The keys to give an object beside its fields, whose names are `taken`.
#[cfg(feature = "schema")]
pub(crate) fn other_keys<'a>(
    limits: &'a crate::model::Keys,
    taken: impl IntoIterator<Item = &'a str>,
) -> keys::OtherKeys<'a> {
    keys::OtherKeys::new(&ByForm, limits, taken)
}
