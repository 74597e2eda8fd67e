//! A column of the spec document, while it is being written.

use std::sync::Arc;

use crate::error::{Notes, Span};
use crate::model::{Field, Kind};
use crate::partition::{invalid_values, valid_values};
use crate::read::{Node, Reader};
use crate::value::{NonFinite, Value};

/// A column, as its keys and those of its `values`.
#[derive(Debug, Clone)]
pub(super) struct Draft {
    span: Span,
    pub kind: Option<Kind>,
    keys: Vec<(&'static str, Node)>,
    values: Vec<(&'static str, Node)>,
    /// False if it is sure to have no valid value.
    pub has_values: bool,
    /// Valid values to test, which no limit of the form gives.
    pub edges: Vec<Value>,
    /// Values to test likewise, if the whole schema refuses them.
    pub near_misses: Vec<Value>,
}

impl Draft {
    pub fn new(span: Span, kind: Option<Kind>) -> Draft {
        let mut draft = Draft {
            span,
            kind,
            keys: Vec::new(),
            values: Vec::new(),
            has_values: true,
            edges: Vec::new(),
            near_misses: Vec::new(),
        };
        kind.inspect(|kind| draft.key("type", Value::text(kind.as_str())));
        draft
    }

    pub fn listing(span: Span, valid: Vec<Value>) -> Draft {
        let mut draft = Draft { has_values: !valid.is_empty(), ..Draft::new(span, None) };
        // In a schema "NaN" is a string, which a spec would take for the float beside numbers.
        let has_number = valid.iter().any(|value| value.as_number().is_some());
        if has_number && valid.iter().any(|value| NonFinite::of(value).is_some()) {
            draft.key("type", Value::text(Kind::Any.as_str()));
        }
        draft.value("valid", Value::Array(valid));
        draft
    }

    /// Sets a key of the column itself.
    pub fn key(&mut self, key: &'static str, value: Value) {
        self.keys.retain(|(other, _)| *other != key);
        self.keys.push((key, Node::of(&value, self.span)));
    }

    /// Sets a key of its `values`.
    pub fn value(&mut self, key: &'static str, value: Value) {
        self.node(key, Node::of(&value, self.span));
    }

    pub fn node(&mut self, key: &'static str, node: Node) {
        self.values.retain(|(other, _)| *other != key);
        self.values.push((key, node));
    }

    pub fn nodes(&mut self, key: &'static str, drafts: Vec<Draft>) {
        if !drafts.is_empty() {
            self.node(key, Node::list(self.span, drafts.into_iter().map(Draft::into_node)));
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.values.iter().chain(&self.keys).find(|(own, _)| *own == key).map(|(_, node)| node)
    }

    pub fn get_value(&self, key: &str) -> Option<Value> {
        self.get(key)?.to_value().ok()
    }

    /// The valid values, if it lists them.
    pub fn listed(&self) -> Option<Vec<Value>> {
        if let Value::Array(listed) = self.get_value("valid")? { Some(listed) } else { None }
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        [&mut self.values, &mut self.keys].into_iter().find_map(|entries| {
            let at = entries.iter().position(|(own, _)| *own == key)?;
            Some(entries.remove(at).1)
        })
    }

    pub fn named(mut self, name: &str, optional: Option<bool>) -> Draft {
        self.keys.insert(0, ("name", Node::text(name, self.span)));
        optional.inspect(|&optional| self.key("optional", Value::Bool(optional)));
        self
    }

    /// The valid values that it is tested with, the ordinary one first.
    pub fn valid_values(&self) -> Vec<Value> {
        self.read().map_or_else(Vec::new, |field| valid_values(&field))
    }

    pub fn invalid_values(&self) -> Vec<Value> {
        self.read().map_or_else(Vec::new, |field| invalid_values(&field))
    }

    /// The field that it describes, without what its `alsoValid` names.
    pub fn read(&self) -> Option<Arc<Field>> {
        Reader { notes: &mut Notes::default() }.inner_field(&self.clone().into_node())
    }

    pub fn into_node(self) -> Node {
        let values =
            (!self.values.is_empty()).then(|| ("values", Node::object(self.span, self.values)));
        Node::object(self.span, self.keys.into_iter().chain(values))
    }
}
