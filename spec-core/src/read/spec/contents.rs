//! The items and fields inside a column's values, as the type check sees them.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use crate::expr::{Contents, Type};
use crate::model::{Field, Form};
use crate::value::Value;

/// The values of any of some fields, and some more that are part of a listed value.
#[derive(Debug, Default)]
pub(super) struct Possible {
    fields: Vec<Arc<Field>>,
    values: Vec<Value>,
}

impl Possible {
    pub fn of(field: &Arc<Field>) -> Rc<dyn Contents> {
        let mut possible = Possible::default();
        possible.add(field);
        Rc::new(possible)
    }

    fn add(&mut self, field: &Arc<Field>) {
        self.fields.push(field.clone());
        if let Form::AnyOf(alternatives) = &field.form {
            alternatives.iter().for_each(|alternative| self.add(alternative));
        }
    }

    fn listed(&self) -> impl Iterator<Item = &Value> {
        self.fields.iter().flat_map(|field| &field.valid).chain(&self.values)
    }

    /// Those that are not just a choice among others.
    fn alternatives(&self) -> impl Iterator<Item = &Arc<Field>> {
        self.fields.iter().filter(|field| !matches!(field.form, Form::AnyOf(_)))
    }

    fn object_fields(&self) -> impl Iterator<Item = &Arc<Field>> {
        self.fields.iter().flat_map(|field| match &field.form {
            Form::Object(fields) => &fields[..],
            _ => &[],
        })
    }
}

impl Contents for Possible {
    fn ty(&self) -> Type {
        let is_only_null = |field: &Field| {
            field.is_category() && field.valid.iter().all(|value| *value == Value::Null)
        };
        let declared = self.alternatives().filter(|it| !is_only_null(it)).map(|it| it.ty());
        // Where a form gives the type, a listed value such as a date is taken to have it too.
        let ty = declared.reduce(Type::or);
        let ty = ty.unwrap_or_else(|| self.values.iter().map(Type::of).fold(Type::Null, Type::or));
        if ty == Type::Null { Type::Mixed } else { ty }
    }

    fn category(&self) -> Option<Vec<Value>> {
        let invalid = self.fields.iter().flat_map(|field| &field.invalid);
        let is_category = self.alternatives().all(|field| field.is_category());
        is_category.then(|| self.listed().chain(invalid).unique().cloned().collect())
    }

    fn may_be_null(&self) -> bool {
        self.fields.iter().any(|field| field.nullable.is_some())
            || self.listed().contains(&Value::Null)
    }

    fn item(&self, position: Option<usize>) -> Option<Rc<dyn Contents>> {
        let (mut item, mut is_list) = (Possible::default(), false);
        for field in &self.fields {
            let Form::Array(form) = &field.form else { continue };
            is_list = true;
            if let Some(own) = position.and_then(|at| form.prefix.get(at)) {
                item.add(own);
                continue;
            }
            form.prefix.iter().filter(|_| position.is_none()).for_each(|own| item.add(own));
            if form.prefix.is_empty() || form.max_items.is_none_or(|max| max > form.prefix.len()) {
                item.add(&form.items);
            }
        }
        for value in self.listed() {
            let Value::Array(items) = value else { continue };
            is_list = true;
            item.values.extend_from_slice(items);
        }
        is_list.then(|| Rc::new(item) as _)
    }

    fn field(&self, name: &str) -> Option<Rc<dyn Contents>> {
        let values = self.listed().filter_map(|value| value.get(name)).cloned().collect();
        let mut found = Possible { fields: Vec::new(), values };
        self.object_fields().filter(|it| it.name == name).for_each(|it| found.add(it));
        (!found.fields.is_empty() || !found.values.is_empty()).then(|| Rc::new(found) as _)
    }

    fn field_names(&self) -> Vec<String> {
        let listed = self.listed().flat_map(Value::entries).map(|(key, _)| key);
        self.object_fields().map(|field| &field.name).chain(listed).unique().cloned().collect()
    }
}
