//! Reads the values that a column lists one by one.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Reader;
use crate::model::{Field, Kind, Link, MAX_VALUES};
use crate::read::{Data, Node};
use crate::value::{Number, Value};

impl Reader<'_> {
    pub(super) fn listed(&mut self, values: &Node, field: &mut Field) {
        let is_plain = matches!(values.data, Data::Array(_));
        let valid = if is_plain { Some(values) } else { values.get("valid") };
        field.valid = self.value_set(valid, field, true);
        field.invalid = self.value_set(values.get("invalid"), field, false);
        field.examples = self.each(values.get("examples"), Self::value);
        field.real = self.each(values.get("real"), Self::value);
        field.also = self.each(values.get("also"), Self::value);
        field.untested = self.each(values.get("untested"), Self::value);
        field.other_types = self.each(values.get("otherTypes"), |reader, node| {
            reader.word(node, &Kind::JSON.map(Kind::as_str))?.parse().ok()
        });
        field.also_valid = values.get("alsoValid").and_then(|node| {
            let name = self.string(node)?.to_owned();
            Some(Link { name, span: node.span, target: Arc::default() })
        });
        field.aliases = self.each(values.get("aliases"), |reader, node| reader.alias(node, field));
        if let Some(list) = values.get("weights") {
            field.weights = self.each(Some(list), Self::count);
            if field.weights.len() != field.valid.len() || field.weights.contains(&0) {
                let hint = "give each valid value a weight, from 1";
                self.notes.error(list.span, "these weights do not fit the valid values", hint);
            }
        }
    }

    fn value_set(&mut self, list: Option<&Node>, field: &Field, is_valid: bool) -> IndexSet<Value> {
        let mut set = IndexSet::new();
        let items = list.and_then(|list| self.list(list)).unwrap_or_default();
        self.notes.check_count(
            items.iter().map(|item| item.span),
            MAX_VALUES,
            |count| format!("this list has {count} values"),
            "list one value of each class, or give a range",
        );
        let has_point =
            |node: &Node| matches!(&node.data, Data::Number(text) if text.contains('.'));
        let is_of_floats = match field.kind {
            Some(kind) => matches!(kind, Kind::Number | Kind::Decimal),
            None => items.iter().any(has_point),
        };
        for node in items.iter().take(MAX_VALUES) {
            let Some(mut value) = self.value(node) else { continue };
            // JavaScript clients can only keep a decimal's digits in a string.
            if field.kind == Some(Kind::Decimal) {
                value = value.as_str().and_then(Number::parse).map_or(value, Value::Number);
            }
            if is_of_floats && matches!(&node.data, Data::Number(text) if text == "-0") {
                value = Value::Number(Number::NEGATIVE_ZERO);
            }
            if let Some(kind) = field.kind.filter(|kind| is_valid && !kind.admits(&value)) {
                let message = format!(
                    "{} is listed as valid, but is not of the type `{kind}`",
                    value.brief()
                );
                self.notes.warn(
                    node.span,
                    message,
                    "it is passed as written; mend it, or remove `type`",
                );
            }
            let is_flagged = value == Value::Null && field.nullable == Some(!is_valid);
            if is_flagged || (!is_valid && field.valid.contains(&value)) {
                let message = format!("{} is both valid and invalid", value.brief());
                let hint = if is_flagged {
                    "remove it here, or `nullable`"
                } else {
                    "remove it from one list"
                };
                self.notes.error(node.span, message, hint);
            } else if set.contains(&value) {
                self.notes.warn(
                    node.span,
                    format!("{} is listed twice", value.brief()),
                    "remove one",
                );
            } else {
                set.insert(value);
            }
        }
        set
    }

    fn alias(&mut self, node: &Node, field: &Field) -> Option<Vec<Value>> {
        let names = self.each(Some(node), Self::value);
        let is_listed = |value| field.valid.contains(value) || field.invalid.contains(value);
        match names.split_first() {
            Some((first, others)) if is_listed(first) && !others.iter().any(is_listed) => {
                Some(names)
            }
            _ => {
                let hint = r#"write [["a", "its other name"]], where only "a" is a listed value"#;
                self.notes.error(
                    node.span,
                    "an alias is a listed value and then its other names",
                    hint,
                );
                None
            }
        }
    }
}
