//! The values of one field: those that its form proposes and those that it lists.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::marker::PhantomData;
use std::rc::Rc;

use indexmap::IndexSet;

use super::distinct::distinct;
use super::values::{Partitioner, Proposal, Values};
use super::{alternatives, arrays, objects, ranges, strings};
use crate::error::{Note, Notes};
use crate::judge::{allows, value_faults};
use crate::model::{Field, Form, Pick};
use crate::value::Value;

/// A field's values, and what there is to say of them.
type Partitioned = (Rc<Values>, Notes);

/// A field's address, how many valid values it has, and how many different ones are wanted.
type Question = (*const Field, usize, usize);

/// Hands each field to the module for its form.
///
/// Maps, unique arrays and `not` ask for the values of their parts many times, which would multiply
/// with each level of nesting. So the parts of the fields that it is made for are partitioned once.
pub(super) struct ByForm<'f> {
    /// By address. The borrow keeps another field from taking one.
    known: HashMap<*const Field, OnceCell<Partitioned>>,
    different: RefCell<HashMap<Question, IndexSet<Value>>>,
    strings: strings::Sampler,
    fields: PhantomData<&'f Field>,
}

impl<'f> ByForm<'f> {
    /// Remembers the values of these fields, and of all that is inside them.
    pub fn of(fields: impl IntoIterator<Item = &'f Field>) -> Self {
        let (mut known, mut pending) = (HashMap::new(), Vec::from_iter(fields));
        while let Some(field) = pending.pop() {
            known.insert(std::ptr::from_ref(field), OnceCell::new());
            pending.extend(field.parts().map(|part| &**part));
        }
        ByForm {
            known,
            different: RefCell::default(),
            strings: strings::Sampler::default(),
            fields: PhantomData,
        }
    }

    /// The same for what is inside one field.
    pub fn inside(field: &'f Field) -> Self {
        ByForm::of(field.parts().map(|part| &**part))
    }

    fn partitioned(&self, field: &Field) -> Partitioned {
        match self.known.get(&std::ptr::from_ref(field)) {
            Some(known) => known.get_or_init(|| self.partition(field)).clone(),
            None => self.partition(field),
        }
    }

    fn partition(&self, field: &Field) -> Partitioned {
        let mut own = Notes::default();
        let notes = &mut own;
        let proposals = match &field.form {
            Form::Listed | Form::Formula => Vec::new(),
            Form::Ranges(ranges) => ranges::propose(ranges),
            Form::Text(shape) => strings::propose(&self.strings, field, shape, notes),
            Form::Array(form) => arrays::propose(self, field, form, notes),
            Form::Object(fields) => objects::propose(self, field, fields, notes),
            Form::AnyOf(fields) => alternatives::propose(self, field, fields, notes),
        };
        let values = collect(self, field, None, proposals);
        if values.valid_values().next().is_none() && !field.is_category() && notes.is_empty() {
            notes.push(no_values(field));
        }
        (Rc::new(values), own)
    }
}

impl Partitioner for ByForm<'_> {
    fn values(&self, field: &Field, notes: &mut Notes) -> Values {
        let (values, own) = self.partitioned(field);
        notes.extend(own);
        Rc::unwrap_or_clone(values)
    }

    fn quiet_values(&self, field: &Field) -> Rc<Values> {
        self.partitioned(field).0
    }

    fn distinct(&self, field: &Field, values: &Values, count: usize) -> IndexSet<Value> {
        let key = (std::ptr::from_ref(field), values.valid.len(), count);
        if let Some(known) = self.different.borrow().get(&key) {
            return known.clone();
        }
        let found = distinct(self, field, values, count);
        if self.known.contains_key(&key.0) {
            self.different.borrow_mut().insert(key, found.clone());
        }
        found
    }
}

pub(super) fn no_values(field: &Field) -> Note {
    let hint = "widen its limits, use a smaller `step`, or list a value under `valid`";
    Note::error(field.span, "no valid value was found for this column", hint).into_warning()
}

/// Has the judge sort the proposals, and what the field lists, into valid and invalid. `own` is
/// the pick of a column whose value comes from other columns.
pub(super) fn collect(
    inner: &dyn Partitioner,
    field: &Field,
    own: Option<Pick>,
    proposals: Vec<Proposal>,
) -> Values {
    let mut values = Values { is_rare: field.is_rare, ..Values::default() };
    let is_opened = own == Some(Pick::Opened);
    values.valid.extend(own.map(|pick| (pick, None)));
    for value in field.real.iter().chain(&field.valid) {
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
        let candidate = (is_ordinary && ordinary.is_none()).then(|| pick.clone());
        values.add(field, pick, Some(reason));
        ordinary = ordinary.or_else(|| values.valid.get_index_of(&candidate?));
    }
    values.ordinary = ordinary.unwrap_or(0);
    for value in field.excluded.iter().flat_map(|other| inner.all_values(other)) {
        let is_listed = matches!(field.form, Form::Listed);
        let is_untested = is_listed && field.also_valid.is_some() && allows(field, &value);
        if !is_untested && value_faults(field, Some(&value)).len() <= 1 {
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
