//! A JSON-like tree whose nodes know their place in the source.

use crate::error::{Note, Span};
use crate::value::{NonFinite, Number, Value};

pub(crate) const MAX_DEPTH: usize = 64;

#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub span: Span,
    pub data: Data,
}

#[derive(Debug, Clone)]
pub(crate) enum Data {
    Null,
    Bool(bool),
    /// As it was written.
    Number(String),
    String(String),
    Array(Vec<Node>),
    Object(Vec<Entry>),
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub key: String,
    pub key_span: Span,
    pub value: Node,
}

impl Node {
    /// A value that a reader made from the text at `span`.
    pub fn of(value: &Value, span: Span) -> Node {
        let data = match value {
            Value::Null => Data::Null,
            Value::Bool(truth) => Data::Bool(*truth),
            Value::Number(number) => Data::Number(number.to_string()),
            Value::String(text) => Data::String(text.clone()),
            Value::Array(items) => Data::Array(items.iter().map(|v| Node::of(v, span)).collect()),
            Value::Object(entries) => {
                return Node::object(span, entries.iter().map(|(k, v)| (&**k, Node::of(v, span))));
            }
        };
        Node { span, data }
    }

    pub fn text(text: &str, span: Span) -> Node {
        Node { span, data: Data::String(text.to_owned()) }
    }

    pub fn list(span: Span, items: impl IntoIterator<Item = Node>) -> Node {
        Node { span, data: Data::Array(items.into_iter().collect()) }
    }

    pub fn object<'k>(span: Span, entries: impl IntoIterator<Item = (&'k str, Node)>) -> Node {
        let entry =
            |(key, value): (&str, Node)| Entry { key: key.into(), key_span: value.span, value };
        Node { span, data: Data::Object(entries.into_iter().map(entry).collect()) }
    }

    /// An object's entries. Anything else has none.
    pub fn entries(&self) -> &[Entry] {
        match &self.data {
            Data::Object(entries) => entries,
            _ => &[],
        }
    }

    /// A list's items. Anything else has none.
    pub fn items(&self) -> &[Node] {
        match &self.data {
            Data::Array(items) => items,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let Data::Object(entries) = &mut self.data else { return None };
        entries.iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.value)
    }

    /// The items of the list under this key, if there is one.
    pub fn items_mut(&mut self, key: &str) -> &mut [Node] {
        match self.get_mut(key).map(|list| &mut list.data) {
            Some(Data::Array(items)) => items,
            _ => &mut [],
        }
    }

    /// Adds the entry to an object, in place of any with that key.
    pub fn set(&mut self, key: &str, value: Node) {
        if let Data::Object(entries) = &mut self.data {
            entries.retain(|entry| entry.key != key);
            entries.push(Entry { key: key.into(), key_span: value.span, value });
        }
    }

    #[cfg(feature = "schema")]
    pub fn is_true(&self) -> bool {
        matches!(self.data, Data::Bool(true))
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.data {
            Data::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn to_value(&self) -> Result<Value, Note> {
        Ok(match &self.data {
            Data::Null => Value::Null,
            Data::Bool(truth) => Value::Bool(*truth),
            Data::Number(text) => match (Number::parse(text), NonFinite::parse(text)) {
                (Some(number), _) => Value::Number(number),
                // YAML's `.inf` and `.nan`.
                (_, Some(float)) => float.to_value(),
                _ => {
                    let hint = r#"numbers have up to 38 digits, from 5e-324 to 1.8e308; infinity is "Infinity""#;
                    return Err(Note::error(self.span, "this number has too many digits", hint));
                }
            },
            Data::String(text) => Value::text(text),
            Data::Array(items) => {
                Value::Array(items.iter().map(Node::to_value).collect::<Result<_, _>>()?)
            }
            Data::Object(entries) => {
                let entries = entries.iter().map(|e| Ok((e.key.clone(), e.value.to_value()?)));
                Value::Object(entries.collect::<Result<_, Note>>()?)
            }
        })
    }

    /// The value of a schema's example, unless it has a number that a schema's limits cannot judge.
    #[cfg(feature = "schema")]
    pub fn to_example(&self) -> Option<Value> {
        self.to_value().ok().filter(|_| !self.has_extreme()).map(|value| value.with_plain_zeros())
    }

    #[cfg(feature = "schema")]
    fn has_extreme(&self) -> bool {
        match &self.data {
            Data::Number(text) => crate::value::parse_decimal(text).is_none(),
            Data::Array(items) => items.iter().any(Node::has_extreme),
            _ => self.entries().iter().any(|entry| entry.value.has_extreme()),
        }
    }

    /// The mistake of finding this where `wanted` belongs.
    pub fn mismatch(&self, wanted: &str, hint: impl Into<String>) -> Note {
        let found = match self.data {
            Data::Null => "null",
            Data::Bool(_) => "a boolean",
            Data::Number(_) => "a number",
            Data::String(_) => "a string",
            Data::Array(_) => "a list",
            Data::Object(_) => "an object",
        };
        Note::error(self.span, format!("expected {wanted}, found {found}"), hint)
    }
}

pub(super) fn too_deep(span: Span) -> Note {
    Note::error(span, format!("this nests more than {MAX_DEPTH} deep"), "flatten it")
}

pub(super) fn repeated_key(key: &str, span: Span) -> Note {
    Note::error(span, format!("`{key}` is given twice"), "remove one of them")
}
