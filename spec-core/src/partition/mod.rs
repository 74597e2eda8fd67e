//! Proposes each column's values, with reasons. The judge says which of them are valid.

mod alternatives;
mod arrays;
mod distinct;
mod doubtful;
mod fields;
mod keys;
mod objects;
mod packs;
mod ranges;
mod sizes;
mod strings;
mod values;
mod ways_out;

pub(crate) use keys::EXTRA_KEY;
pub(crate) use packs::packs;
pub(crate) use ranges::tested_intervals;
pub(crate) use values::{Reason, Values};

use std::rc::Rc;

use indexmap::IndexSet;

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
        let (inner, mut own) = (&ByForm::inside(field), Notes::default());
        let mut values = match field.form {
            Form::Object(_) => collect(inner, field, Some(Pick::Opened), Vec::new()),
            Form::Formula => collect(inner, field, Some(Pick::Derived), Vec::new()),
            Form::Listed => collect(
                inner,
                field,
                None,
                alternatives::propose_from_definitions(&Afresh, model, id),
            ),
            _ => inner.values(field, &mut own),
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
        // A made-up value that nothing asks for could be what a live system refuses.
        values.is_rare |= model.is_live() && field.is_dispensable();
        doubtful::set_apart(model, id, &mut values);
        if model.lineage(id).any(|id| model.column(id).field.skips_invalid) {
            values.invalid.clear();
        }
        values
    };
    model.ids().map(values).collect()
}

/// Every value that a field is tested with on its own, valid or not.
pub(crate) fn all_values(field: &Field) -> Vec<Value> {
    Afresh.all_values(field)
}

/// The values of a field on its own.
pub(crate) fn values_of(field: &Field) -> Rc<Values> {
    Afresh.quiet_values(field)
}

/// Different valid values of a field, as many as can be found up to about `count`.
pub(crate) fn distinct_values(field: &Field, count: usize) -> IndexSet<Value> {
    Afresh.distinct(field, &values_of(field), count)
}

/// The valid values of a field on its own, the ordinary one first.
#[cfg(feature = "schema")]
pub(crate) fn valid_values(field: &Field) -> Vec<Value> {
    Afresh.quiet_values(field).valid_values().cloned().collect()
}

/// The invalid values of a field on its own.
#[cfg(feature = "schema")]
pub(crate) fn invalid_values(field: &Field) -> Vec<Value> {
    Afresh.quiet_values(field).invalid.keys().filter_map(Pick::cell).cloned().collect()
}

/// A valid array of this size, which has the `wanted` items and none of the `unwanted`.
pub(crate) fn array_of(
    form: &ArrayForm,
    size: usize,
    wanted: Vec<Value>,
    unwanted: &[Value],
) -> Option<Value> {
    let positions = form.prefix.iter().chain([&form.items]).map(|field| &**field);
    arrays::array_of(&ByForm::of(positions), form, size, wanted, unwanted)
}

/// Finds the values of what is inside a field once, for those who ask for them many times.
pub(crate) struct Parts<'f>(ByForm<'f>);

impl<'f> Parts<'f> {
    /// A value that takes more characters than this is there for its size.
    const LONGEST_VALUE: usize = 200;

    pub fn inside(field: &'f Field) -> Self {
        Parts(ByForm::inside(field))
    }

    pub fn values(&self, field: &Field) -> Rc<Values> {
        self.0.quiet_values(field)
    }

    /// A valid array of this size, which has the `wanted` items.
    pub fn array(&self, form: &ArrayForm, size: usize, wanted: Vec<Value>) -> Option<Value> {
        arrays::array_of(&self.0, form, size, wanted, &[])
    }

    /// The ordinary value of a part, and then the valid ones that are short enough to repeat.
    /// `None` is absent.
    pub fn short_cells(&self, field: &Field) -> Vec<Option<Value>> {
        let values = self.values(field);
        let is_short = |value: &Value| value.to_string().len() <= Self::LONGEST_VALUE;
        let short = values.valid_values().enumerate().filter(|&(at, it)| at == 0 || is_short(it));
        let absent = values.valid.contains_key(&Pick::Absent).then_some(None);
        short.map(|(_, value)| Some(value.clone())).chain(absent).collect()
    }
}

/// The keys to give an object beside its fields, whose names are `taken`.
#[cfg(feature = "schema")]
pub(crate) fn other_keys<'a>(
    limits: &'a crate::model::Keys,
    taken: impl IntoIterator<Item = &'a str>,
) -> keys::OtherKeys<'a> {
    keys::OtherKeys::new(&Afresh, limits, taken)
}

/// Partitions each field that it is asked about on its own.
struct Afresh;

impl Partitioner for Afresh {
    fn values(&self, field: &Field, notes: &mut Notes) -> Values {
        ByForm::inside(field).values(field, notes)
    }

    fn quiet_values(&self, field: &Field) -> Rc<Values> {
        ByForm::inside(field).quiet_values(field)
    }

    fn distinct(&self, field: &Field, values: &Values, count: usize) -> IndexSet<Value> {
        ByForm::inside(field).distinct(field, values, count)
    }
}
