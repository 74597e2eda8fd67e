//! Reads a column's `values`, in whichever form they are given.

use std::sync::Arc;

use super::Reader;
use super::draft::{Draft, ValueType};
use crate::error::Note;
use crate::model::{ArrayForm, Field, Form, Keys, Kind};
use crate::read::reader::unknown_keys;
use crate::read::{Data, Node};
use crate::text::{Pattern, Shape};
use crate::value::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Ranges,
    Text,
    Array,
    Object,
    AnyOf,
    Formula,
}

const PATTERN_HINT: &str = "patterns are ECMAScript, without the slashes";

const LISTS: &[&str] = &[
    "valid",
    "invalid",
    "examples",
    "real",
    "also",
    "untested",
    "otherTypes",
    "alsoValid",
    "not",
    "aliases",
    "weights",
];
const FAMILIES: [(Family, &[&str]); 6] = [
    (
        Family::Ranges,
        &["min", "max", "exclusiveMin", "exclusiveMax", "step", "multipleOf", "ranges"],
    ),
    (Family::Text, &["minLength", "maxLength", "pattern", "format"]),
    (Family::Array, &["minItems", "maxItems", "uniqueItems", "prefixItems", "items"]),
    (Family::Object, &["columns", "otherKeys", "patternKeys", "keyNames", "minKeys", "maxKeys"]),
    (Family::AnyOf, &["anyOf"]),
    (Family::Formula, &["formula"]),
];

/// Every key that `values` may have.
pub(super) fn keys() -> impl Iterator<Item = &'static str> {
    FAMILIES.iter().flat_map(|(_, keys)| *keys).chain(LISTS).copied()
}

impl Family {
    fn of(kind: Kind) -> Option<Family> {
        match kind {
            Kind::String => Some(Family::Text),
            Kind::Array => Some(Family::Array),
            Kind::Object => Some(Family::Object),
            Kind::Boolean | Kind::Any => None,
            _ => Some(Family::Ranges),
        }
    }
}

impl Reader<'_> {
    pub(super) fn values<'a>(
        &mut self,
        column: &'a Node,
        value_type: Option<ValueType>,
        field: &mut Field,
        draft: &mut Draft<'a>,
    ) {
        let values = column.get("values").unwrap_or(column);
        let (mut family, errors_before) = (None, self.notes.error_count());
        if column.get("values").is_some() {
            if !matches!(values.data, Data::Object(_) | Data::Array(_)) {
                let hint =
                    r#"write {"min": 1, "max": 9}, ["a", "b"] or {"valid": […], "invalid": […]}"#;
                return self.notes.push(values.mismatch("an object or a list", hint));
            }
            for note in unknown_keys(values, &keys().collect::<Vec<_>>()) {
                self.overlook(note, value_type);
            }
            self.listed(values, field);
            field.excluded = self.each(values.get("not"), Self::inner_field);
            family = self.family(values, value_type);
        }
        let lists_valid = matches!(values.data, Data::Array(_)) || values.get("valid").is_some();
        if let (Some(family), Some(at)) = (family, column.get("type")) {
            self.check_kind(family, at, value_type, field);
        }
        let form = match family.or(field.kind.and_then(Family::of).filter(|_| !lists_valid)) {
            Some(Family::Ranges) => self.ranges(values, value_type, field).map(Form::Ranges),
            Some(Family::Text) => Some(Form::Text(self.shape(values))),
            Some(Family::Array) => self.array(values).map(Form::Array),
            Some(Family::Object) => {
                field.keys = self.key_limits(values);
                // An object such as a map needs no fields.
                if values.get("columns").is_some() || field.keys.allows_anything() {
                    let hint = r#"an object's "values" are {"columns": […]}"#;
                    let list = self.required(values, "columns", hint);
                    draft.children = list.map_or_else(Vec::new, |list| self.fields(list));
                }
                Some(Form::Object(draft.children.iter().map(|child| child.field.clone()).collect()))
            }
            Some(Family::AnyOf) => {
                Some(Form::AnyOf(self.each(values.get("anyOf"), Self::inner_field)))
            }
            Some(Family::Formula) => {
                draft.formula = values.get("formula");
                Some(Form::Formula)
            }
            None => {
                if !lists_valid {
                    allow_whole_type(field);
                }
                // An empty `valid` may be meant: the column can then only be absent or null.
                if field.valid.is_empty()
                    && field.other_types.is_empty()
                    && values.get("valid").is_none()
                    && self.notes.error_count() == errors_before
                {
                    let hint = r#"give "values" a range, such as {"min": 1, "max": 9}, or a list"#;
                    self.notes.error(values.span, "this column has no valid values", hint);
                }
                None
            }
        };
        field.form = form.unwrap_or_default();
    }

    /// Drops a `type` that the keys of `values` contradict.
    fn check_kind(
        &mut self,
        family: Family,
        at: &Node,
        value_type: Option<ValueType>,
        field: &mut Field,
    ) {
        let fits = |kind| {
            matches!(family, Family::Formula | Family::AnyOf) || Family::of(kind) == Some(family)
        };
        let Some(kind) = field.kind.take_if(|kind| !fits(*kind)) else { return };
        let hint = match kind {
            Kind::String => "a string's limits are `minLength` and `maxLength`",
            Kind::Array => "an array's limits are `minItems` and `maxItems`",
            _ => "change the type, or the keys of `values`",
        };
        let message = format!("the type `{kind}` does not fit these `values`");
        self.overlook(Note::error(at.span, message, hint), value_type);
    }

    fn family(&mut self, values: &Node, value_type: Option<ValueType>) -> Option<Family> {
        let mut found: Option<(Family, &str)> = None;
        for entry in values.entries() {
            let key = entry.key.as_str();
            let Some(&(family, _)) = FAMILIES.iter().find(|(_, keys)| keys.contains(&key)) else {
                continue;
            };
            let is_category =
                value_type == Some(ValueType::Category) && values.get("valid").is_some();
            let (message, hint) = match found {
                _ if is_category && family == Family::Ranges => {
                    (format!("`{key}` does not apply to a category"), "remove it, or `valueType`")
                }
                Some((first, other)) if first != family => (
                    format!("`{key}` does not go with `{other}`"),
                    "a column has one form of values",
                ),
                _ => {
                    found = found.or(Some((family, key)));
                    continue;
                }
            };
            self.overlook(Note::error(entry.key_span, message, hint), value_type);
        }
        found.map(|(family, _)| family)
    }

    fn limits(&mut self, values: &Node, low: &str, high: &str) -> (Option<usize>, Option<usize>) {
        let mut limit = |key| self.size(values.get(key)?);
        let limits = (limit(low), limit(high));
        if let ((Some(min), Some(max)), Some(node)) = (limits, values.get(low))
            && min > max
        {
            self.notes.error(
                node.span,
                format!("`{low}` {min} is above `{high}` {max}"),
                "swap them",
            );
        }
        limits
    }

    fn shape(&mut self, values: &Node) -> Shape {
        let (min_length, max_length) = self.limits(values, "minLength", "maxLength");
        let patterns = match values.get("pattern") {
            list @ (None | Some(Node { data: Data::Array(_), .. })) => {
                self.each(list, Self::bare_pattern)
            }
            Some(node) => self.bare_pattern(node).into_iter().collect(),
        };
        let format = values.get("format").and_then(|node| self.keyword(node));
        Shape { min_length, max_length, patterns, format }
    }

    fn bare_pattern(&mut self, node: &Node) -> Option<Pattern> {
        let source = self.string(node)?;
        let is_closed = source.trim_end_matches(['g', 'i', 'm', 's', 'u']).ends_with("$/");
        if source.starts_with("/^") || (source.starts_with('/') && is_closed) {
            let hint = "write `^[a-zA-Z]+$` for `/^[a-z]+$/i`";
            self.notes.error(node.span, "a pattern has no slashes or flags", hint);
        }
        self.pattern(source, node.span, PATTERN_HINT)
    }

    fn array(&mut self, values: &Node) -> Option<ArrayForm> {
        let (min_items, max_items) = self.limits(values, "minItems", "maxItems");
        let is_unique = self.flag_at(values, "uniqueItems") == Some(true);
        let prefix = self.each(values.get("prefixItems"), Self::inner_field);
        let items = match values.get("items") {
            Some(node) => self.inner_field(node)?,
            None => Arc::new(Field {
                nullable: Some(true),
                untested: vec![Value::Null],
                ..Field::any()
            }),
        };
        Some(ArrayForm { min_items: min_items.unwrap_or(0), max_items, is_unique, prefix, items })
    }

    fn key_limits(&mut self, values: &Node) -> Keys {
        let (min, max) = self.limits(values, "minKeys", "maxKeys");
        let names = values.get("keyNames").and_then(|node| self.inner_field(node));
        let mut patterned = Vec::new();
        if let Some(node) = values.get("patternKeys") {
            for entry in self.entries(node, r#"write {"^x-": {"type": "string"}}"#) {
                let pattern = self.pattern(&entry.key, entry.key_span, PATTERN_HINT);
                patterned.extend(pattern.zip(self.inner_field(&entry.value)));
            }
        }
        let others = values.get("otherKeys").and_then(|node| match node.data {
            Data::Bool(is_allowed) => (!is_allowed).then(Arc::default),
            _ => self.inner_field(node),
        });
        Keys { min: min.unwrap_or(0), max, names, patterned, others }
    }

    /// A column without a name, whose values are judged whole.
    pub(in crate::read) fn inner_field(&mut self, node: &Node) -> Option<Arc<Field>> {
        let draft = self.field(node)?;
        self.refuse_expressions(&draft);
        Some(draft.field)
    }

    fn refuse_expressions(&mut self, draft: &Draft) {
        for node in draft.when.iter().chain(&draft.formula) {
            let message = "a column inside `items`, `anyOf`, `not` or a definition cannot have `when` or `formula`";
            self.notes.error(node.span, message, "list whole values under `valid` and `invalid`");
        }
        if draft.field.skips_combinations {
            let message =
                "a column inside `items`, `anyOf`, `not` or a definition cannot have `combine`";
            self.notes.error(draft.field.span, message, "move it to the column around this one");
        }
        draft.children.iter().for_each(|child| self.refuse_expressions(child));
    }
}

/// For the types that have no form to give their values.
fn allow_whole_type(field: &mut Field) {
    match field.kind {
        Some(Kind::Boolean) => {
            let both = [true, false].map(Value::Bool).into_iter();
            field.valid = both.filter(|value| !field.invalid.contains(value)).collect();
        }
        Some(Kind::Any) => field.other_types = Kind::JSON.into(),
        _ => {}
    }
}
