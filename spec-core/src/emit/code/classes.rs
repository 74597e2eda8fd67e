//! Tells the support code of Python and JavaScript which parts of the inputs have a `class`.

use std::sync::Arc;

use crate::model::{Arguments, Field, Form, Model, Target};
use crate::value::Value;

pub(crate) fn has_class(field: &Field) -> bool {
    field.has_part(|part| part.class.is_some())
}

/// A plan for each argument, by name, unless the subject can be called with the plain inputs.
pub(crate) fn plans(model: &Model, target: &Target) -> Option<Value> {
    let fields: Vec<Arc<Field>> =
        model.top_level().map(|id| model.column(id).field.clone()).collect();
    let is_needed = target.is_method || fields.iter().any(|field| has_class(field));
    (is_needed && target.adapter.is_none()).then(|| match target.arguments {
        Some(Arguments::Object) => {
            Value::object([("inputs", Value::object([("fields", by_name(&fields))]))])
        }
        _ => by_name(&fields),
    })
}

fn by_name(fields: &[Arc<Field>]) -> Value {
    Value::object(fields.iter().map(|field| (&*field.name, plan(field))))
}

/// The field's class, and the plans of its parts. It is empty where the value stays as it is.
fn plan(field: &Field) -> Value {
    if !has_class(field) {
        return Value::Object(Vec::new());
    }
    let mut entries =
        Vec::from_iter(field.class.as_ref().map(|class| ("class", Value::text(class))));
    match &field.form {
        Form::Array(array) => {
            entries.push((
                "items",
                Value::Array(
                    array.prefix.iter().chain([&array.items]).map(|it| plan(it)).collect(),
                ),
            ));
        }
        Form::Object(fields) => entries.push(("fields", by_name(fields))),
        Form::AnyOf(all) => {
            entries.push(("anyOf", Value::Array(all.iter().map(|it| plan(it)).collect())))
        }
        // A class that is made from nothing.
        Form::Listed if field.valid.iter().any(|it| matches!(it, Value::Object(_))) => {
            entries.push(("fields", by_name(&[])))
        }
        Form::Listed => {
            entries.push(("valid", Value::Array(field.valid.iter().cloned().collect())))
        }
        _ => {}
    }
    entries.extend(field.keys.others.as_ref().map(|others| ("others", plan(others))));
    Value::object(entries)
}
