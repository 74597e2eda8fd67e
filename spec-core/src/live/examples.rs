//! Real values that a user gives by the names of columns, as `--example NAME=VALUE` does.

use std::collections::BTreeSet;

use crate::error::{Error, suggest};
use crate::judge::{allows, value_faults};
use crate::model::{Field, Form, Model, Pick};
use crate::partition::values_of;
use crate::read::{Data, Node};
use crate::value::Value;

/// The ordinary value of each column of some names. A name may also be a path, such as `body.id`.
#[derive(Debug, Clone, Default)]
pub struct Examples(Vec<(String, String)>);

impl Examples {
    /// Reads `NAME=VALUE` from each. A value is JSON where its column takes that, and else text.
    pub fn parse(pairs: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Examples, Error> {
        let mut examples = Vec::new();
        for pair in pairs {
            let pair = pair.as_ref();
            let Some((name, value)) = pair.split_once('=').filter(|it| !it.0.is_empty()) else {
                let message = format!("the example `{}` has no name", pair.escape_debug());
                return Err(Error::plain(message, "write NAME=VALUE, such as owner=alice"));
            };
            examples.push((name.trim().to_owned(), value.to_owned()));
        }
        Ok(Examples(examples))
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Refuses an example that no column of these models takes.
    pub(crate) fn check(
        &self,
        mut models: impl Iterator<Item = impl AsRef<Model>>,
    ) -> Result<(), Error> {
        let mut unused: Vec<_> = self.0.iter().map(|example| (example, None)).collect();
        let mut names = BTreeSet::new();
        while !unused.is_empty()
            && let Some(model) = models.next()
        {
            for (path, field) in named_fields(model.as_ref()) {
                unused.retain_mut(|((name, text), refusal)| {
                    if !is_called(&path, name) {
                        return true;
                    }
                    refusal.get_or_insert_with(|| refusal_of(&path, field, text));
                    reading(taker(field, text), text).is_none()
                });
                names.insert(field.name.clone());
            }
        }
        match unused.into_iter().next() {
            None => Ok(()),
            Some((_, Some(refusal))) => Err(refusal),
            Some(((name, _), None)) => Err(Error::plain(
                format!("no column is named `{}`, as an example is", name.escape_debug()),
                suggest(name, names.iter().map(String::as_str)),
            )),
        }
    }

    /// Lists each example under `real` in the columns of the model's document that take it.
    pub(crate) fn write(&self, model: &Model, document: &mut Node) {
        let writer = Writer { examples: self, is_live: model.is_live() };
        let fields = model.top_level().map(|id| &*model.column(id).field);
        for (field, node) in fields.zip(document.items_mut("columns")) {
            writer.column(field, node, &field.name);
        }
    }
}

struct Writer<'a> {
    examples: &'a Examples,
    is_live: bool,
}

impl Writer<'_> {
    fn column(&self, field: &Field, node: &mut Node, path: &str) {
        let own = self.examples.0.iter().filter(|(name, _)| is_called(path, name));
        for (_, text) in own {
            match reading(field, text) {
                Some(value) => self.list(field, node, value),
                None => self.list_in_items(field, node, text),
            }
        }
        self.inside(field, node, path);
    }

    fn inside(&self, field: &Field, node: &mut Node, path: &str) {
        let Some(values) = node.get_mut("values") else { return };
        match &field.form {
            Form::Object(fields) => {
                for (field, node) in fields.iter().zip(values.items_mut("columns")) {
                    self.column(field, node, &format!("{path}.{}", field.name));
                }
            }
            Form::AnyOf(fields) => {
                for (field, node) in fields.iter().zip(values.items_mut("anyOf")) {
                    self.inside(field, node, path);
                }
            }
            Form::Array(form) => {
                if let Some(items) = values.get_mut("items") {
                    self.inside(&form.items, items, path);
                }
            }
            _ => {}
        }
    }

    fn list_in_items(&self, field: &Field, node: &mut Node, text: &str) {
        if let Form::Array(form) = &field.form
            && let Some(value) = reading(&form.items, text)
            && let Some(items) = node.get_mut("values").and_then(|it| it.get_mut("items"))
        {
            self.list(&form.items, items, value);
        }
    }

    fn list(&self, field: &Field, node: &mut Node, value: Value) {
        let span = node.span;
        let mut values = match node.get("values") {
            Some(list @ Node { data: Data::Array(_), .. }) => {
                Node::object(span, [("valid", list.clone())])
            }
            other => other.cloned().unwrap_or_else(|| Node::object(span, [])),
        };
        let mut untested = listed(&values, "untested");
        if self.is_live && values.get("real").is_none() {
            untested.extend(guesses(field));
        }
        untested.retain(|other| *other != value);
        if values.get("untested").is_some() || !untested.is_empty() {
            values.set("untested", Node::of(&Value::Array(untested), span));
        }
        let real = [listed(&values, "real"), vec![value]].concat();
        values.set("real", Node::of(&Value::Array(real), span));
        node.set("values", values);
    }
}

fn listed(values: &Node, key: &str) -> Vec<Value> {
    match values.get(key).map(Node::to_value) {
        Some(Ok(Value::Array(items))) => items,
        _ => Vec::new(),
    }
}

/// The made-up texts that test no limit. A system that needs a real value would refuse them all.
fn guesses(field: &Field) -> Vec<Value> {
    let limits = match &field.form {
        Form::Text(shape) => [shape.min_length.filter(|&min| min > 1), shape.max_length],
        Form::AnyOf(_) => [None; 2],
        _ => return Vec::new(),
    };
    let is_guess = |value: &&Value| {
        value.as_str().is_some()
            && !field.valid.contains(*value)
            && !limits.contains(&value.length())
    };
    values_of(field).valid.keys().filter_map(Pick::cell).filter(is_guess).cloned().collect()
}

fn is_called(path: &str, name: &str) -> bool {
    path.strip_suffix(name).is_some_and(|before| before.is_empty() || before.ends_with('.'))
}

/// The valid value that the text stands for. An object's fields take their own examples.
fn reading(field: &Field, text: &str) -> Option<Value> {
    let readings = text.parse().into_iter().chain([Value::text(text)]);
    let takes_any = !matches!(field.form, Form::Object(_) | Form::Formula);
    readings.filter(|_| takes_any).find(|value| allows(field, value))
}

/// A list's example may be that of its items.
fn taker<'f>(field: &'f Field, text: &str) -> &'f Field {
    match &field.form {
        Form::Array(form) if reading(field, text).is_none() => &form.items,
        _ => field,
    }
}

fn refusal_of(path: &str, field: &Field, text: &str) -> Error {
    let json = text.parse().ok().filter(|_| !matches!(field.form, Form::Text(_)));
    let value = json.unwrap_or_else(|| Value::text(text));
    let fault = value_faults(field, Some(&value)).into_iter().next();
    let reason = fault.map_or("is made of other columns".into(), |fault| fault.reason);
    let message = format!("the example {} of `{path}` {reason}", value.brief());
    Error::plain(message, "give a valid value, and an object's fields one by one")
}

/// Each field with a name, at any depth, after its path.
fn named_fields(model: &Model) -> Vec<(String, &Field)> {
    let tops = model.top_level().map(|id| model.column(id));
    let mut found: Vec<_> = tops.map(|column| (column.path.clone(), &*column.field)).collect();
    let mut pending = found.clone();
    while let Some((path, field)) = pending.pop() {
        match &field.form {
            Form::Object(fields) => {
                let named = fields.iter().map(|it| (format!("{path}.{}", it.name), &**it));
                found.extend(named.clone());
                pending.extend(named);
            }
            Form::AnyOf(fields) => pending.extend(fields.iter().map(|it| (path.clone(), &**it))),
            Form::Array(form) => pending.push((path, &form.items)),
            _ => {}
        }
    }
    found
}
