//! Keeps an item's own limits tested under a law on the whole list.
//!
//! Under `sum(items, price * qty) <= 1000`, a price of 500 or 500.01 breaks the rule beside the
//! ordinary quantity. So the price is held, and the witness chooses the rest of the list.

use std::sync::Arc;

use super::RuledColumn;
use crate::expr::{Cond, Part, Walk};
use crate::model::{ArrayForm, Field, Form};
use crate::partition::values_of;
use crate::value::Value;

impl RuledColumn<'_> {
    /// A list that keeps the laws, and whose first item has whatever is unusual in this one.
    pub(super) fn starting_like(&self, form: &ArrayForm, item: &Value) -> Option<Value> {
        let looks_inside = |part: Part| matches!(part, Part::Access(it) if it.column == self.id);
        let is_read = self.laws.iter().any(|law| law.cond.has_part(looks_inside));
        (is_read && form.prefix.is_empty()).then_some(())?;
        let (min_items, prefix) = (form.min_items.max(1), vec![held(&form.items, item)]);
        let form = Form::Array(ArrayForm { min_items, prefix, ..form.clone() });
        let field = Field { form, ..Field::default() };
        let mut values = self.context.values.to_vec();
        values[self.id.0] = (*values_of(&field)).clone();
        self.with_field(field, &values, |find| find(Cond::TRUE)).ok()?
    }
}

/// The field with this as its only value. An object's fields that are ordinary stay free.
fn held(field: &Arc<Field>, value: &Value) -> Arc<Field> {
    let blank = Field { name: field.name.clone(), kind: field.kind, ..Field::default() };
    let (Form::Object(fields), Value::Object(_)) = (&field.form, value) else {
        return Arc::new(Field { valid: [value.clone()].into(), ..blank });
    };
    let ordinary = values_of(field);
    let ordinary = ordinary.ordinary().cell();
    let own = fields.iter().map(|own| match value.get(&own.name) {
        part if part == ordinary.and_then(|it| it.get(&own.name)) => own.clone(),
        Some(part) => held(own, part),
        None => {
            Arc::new(Field { name: own.name.clone(), optional: Some(true), ..Field::default() })
        }
    });
    Arc::new(Field { form: Form::Object(own.collect()), ..blank })
}

/// The ordinary object with one field of this one, for each field that differs. An item that is no
/// object is its own only change.
pub(super) fn single_changes(field: &Field, item: &Value) -> Vec<Value> {
    let values = values_of(field);
    let (Some(Value::Object(ordinary)), Value::Object(entries)) = (values.ordinary().cell(), item)
    else {
        return vec![item.clone()];
    };
    let changes = entries.iter().filter(|entry| !ordinary.contains(entry));
    let with = |change: &(String, Value)| {
        let others = ordinary.iter().filter(|(key, _)| *key != change.0);
        Value::Object(others.chain([change]).cloned().collect())
    };
    changes.map(with).collect()
}
