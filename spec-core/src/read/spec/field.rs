//! Reads one column's own keys.

use std::collections::HashSet;
use std::sync::Arc;

use super::Reader;
use super::draft::{Draft, ValueType};
use crate::error::{Note, nearest};
use crate::model::{Field, Form, Kind};
use crate::partition::EXTRA_KEY;
use crate::read::Node;
use crate::read::node::{Data, Entry};
use crate::read::reader::{placed, unknown_keys};
use crate::value::{Scale, Value};

const KEYS: &[&str] = &[
    "name",
    "type",
    "class",
    "values",
    "valueType",
    "optional",
    "rare",
    "unique",
    "combine",
    "nullable",
    "negatives",
    "extra",
    "when",
    "error",
    "description",
];

impl Reader<'_> {
    pub(super) fn fields<'a>(&mut self, list: &'a Node) -> Vec<Draft<'a>> {
        if matches!(&list.data, Data::Array(items) if items.is_empty()) {
            let hint = r#"add one, such as {"name": "age", "values": {"min": 0, "max": 120}}"#;
            self.notes.error(list.span, "there are no columns", hint);
        }
        let mut names = HashSet::new();
        self.each(Some(list), |reader, node| {
            let mut draft = reader.field(node)?;
            let name = reader.required(node, "name", "give the column the name of its argument")?;
            let text = reader.name(name)?;
            if !names.insert(text) {
                reader.notes.error(
                    name.span,
                    format!("two columns are named `{text}`"),
                    "rename one",
                );
                return None;
            }
            let field = Arc::make_mut(&mut draft.field);
            (field.name, field.span) = (text.to_owned(), name.span);
            Some(draft)
        })
    }

    pub(super) fn definitions(&mut self, object: &Node) -> Vec<Arc<Field>> {
        let entries = self.entries(object, r#"write {"Adult": {"values": {"min": 18}}}"#);
        let named = |entry: &Entry| {
            let mut field = self.inner_field(&entry.value)?;
            Arc::make_mut(&mut field).name.clone_from(&entry.key);
            Some(field)
        };
        entries.iter().filter_map(named).collect()
    }

    pub(super) fn field<'a>(&mut self, node: &'a Node) -> Option<Draft<'a>> {
        if !matches!(node.data, Data::Object(_)) {
            return self.refuse(node, "an object", r#"a column is {"name": …, "values": …}"#);
        }
        let errors_before = self.notes.error_count();
        let value_type = node.get("valueType").and_then(|node| {
            let word = self.word(node, &["continues", "continuous", "category"])?;
            Some(if word == "category" { ValueType::Category } else { ValueType::Continuous })
        });
        for (entry, mut note) in
            node.entries().iter().filter(|e| !KEYS.contains(&&*e.key)).zip(unknown_keys(node, KEYS))
        {
            if nearest(&entry.key, super::forms::keys()) == Some(&entry.key) {
                note.hint = format!(r#"move it inside `values`: "values": {{"{}": …}}"#, entry.key);
            }
            self.overlook(note, value_type);
        }
        let mut field = Field {
            span: node.span,
            kind: node.get("type").and_then(|node| self.kind(node, value_type)),
            class: node.get("class").and_then(|node| self.class(node)),
            optional: self.flag_at(node, "optional"),
            nullable: self.flag_at(node, "nullable"),
            skips_invalid: node.get("negatives").and_then(|n| self.word(n, &["none"])).is_some(),
            skips_combinations: self.flag_at(node, "combine") == Some(false),
            is_unique: self.flag_at(node, "unique") == Some(true),
            error: self.text_at(node, "error"),
            ..Field::default()
        };
        if let Some(rare) = node.get("rare") {
            field.is_rare = self.flag(rare) == Some(true);
            if field.is_rare && field.optional != Some(true) {
                let hint = r#"add "optional": true"#;
                self.notes.error(rare.span, "only an optional column can be `rare`", hint);
            }
        }
        let mut draft = Draft { when: node.get("when"), ..Draft::default() };
        // Without `values`, a column that is already wrong would only be told so twice.
        if node.get("values").is_some() || self.notes.error_count() == errors_before {
            self.values(node, value_type, &mut field, &mut draft);
        }
        field.is_extra_key =
            self.flag_at(node, "extra").unwrap_or_else(|| is_forbidden_key(node, &field));
        if field.kind.is_none() && holds_numbers(&field) {
            (field.kind, field.is_kind_inferred) = (Some(Kind::Number), true);
        }
        draft.field = Arc::new(field);
        draft.has_mistake = self.notes.error_count() > errors_before;
        Some(draft)
    }

    /// An error, but only a warning in a column with `valueType`.
    pub(super) fn overlook(&mut self, note: Note, value_type: Option<ValueType>) {
        self.notes.push(match value_type {
            Some(_) => Note { message: note.message + ", so it is ignored", ..note }.into_warning(),
            None => note,
        });
    }

    /// It becomes code, so it can be nothing but a name.
    fn class(&mut self, node: &Node) -> Option<String> {
        let class = self.string(node)?;
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_$".contains(c))
        };
        if !class.trim_end_matches('?').replace("::", ":").split([':', '.']).all(is_name) {
            let hint = "write it like `Order`, `datetime:date` or `Cart::new`";
            self.notes.error(node.span, "this is not the name of a class", hint);
        }
        Some(class.into())
    }

    fn kind(&mut self, node: &Node, value_type: Option<ValueType>) -> Option<Kind> {
        let kind = self.string(node)?.parse();
        kind.map_err(|error| self.overlook(placed(&error, node), value_type)).ok()
    }
}

/// A stored spec may lack `extra` where it was converted from `"additionalProperties": false`.
/// No parameter looks like that column, which is valid only where it is absent.
fn is_forbidden_key(node: &Node, field: &Field) -> bool {
    let name = node.get("name").and_then(|name| name.to_value().ok());
    name.is_some_and(|name| name.as_str().map(|it| it.trim_end_matches('_')) == Some(EXTRA_KEY))
        && field.optional == Some(true)
        && field.is_category()
        && field.valid.is_empty()
}

/// Whether the valid values show a field of numbers, as `[1.5, "NaN"]` does but `["NaN"]` does not.
fn holds_numbers(field: &Field) -> bool {
    match &field.form {
        Form::Ranges(ranges) => ranges.scale == Scale::Number,
        Form::Listed if field.is_category() => {
            field.valid.iter().any(|value| matches!(value, Value::Number(_)))
                && field.valid.iter().all(|value| Kind::Number.admits(value))
        }
        _ => false,
    }
}
