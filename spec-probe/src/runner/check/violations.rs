//! Matches a value against a [`Shape`], and words what does not match.

use serde_json::{Map, Value, json};

use crate::connection::REDACTED;
use crate::javascript::{same, sorted};
use crate::runner::outcome::Violation;
use crate::runner::redaction::{Redactor, cut, is_secret_key, shorten};
use crate::suite::shape::{Others, Shape, has_type};

pub(super) const MOST_LISTED: usize = 10;
const MOST_KEYS: usize = 20;

/// The first few violations, and how many there are.
pub(super) fn find(shape: &Shape, value: &Value, redactor: &Redactor) -> (Vec<Violation>, usize) {
    let mut walk =
        Walk { redactor, path: "$".into(), is_secret: false, listed: Vec::new(), total: 0 };
    walk.visit(shape, value);
    (walk.listed, walk.total)
}

struct Walk<'a> {
    redactor: &'a Redactor<'a>,
    path: String,
    /// The path leads through a key like `password`.
    is_secret: bool,
    listed: Vec<Violation>,
    total: usize,
}

impl Walk<'_> {
    fn visit(&mut self, shape: &Shape, value: &Value) {
        if let Some(kind) = shape.kind.as_deref().filter(|kind| !has_type(value, kind)) {
            return self.note("TYPE_MISMATCH", "the type", kind.into(), value);
        }
        if let Some(constant) = shape.constant.as_ref().filter(|constant| !same(constant, value)) {
            return self.note("CONST_MISMATCH", "exactly", constant.clone(), value);
        }
        if let Some(choices) = &shape.choices
            && !choices.iter().any(|choice| same(choice, value))
        {
            return self.note("ENUM_MISMATCH", "one of", choices.clone().into(), value);
        }
        match value {
            Value::String(text) => self.visit_text(shape, text, value),
            Value::Number(number) => {
                let number = number.as_f64();
                if let Some(minimum) = shape.minimum.clone().filter(|it| number < it.as_f64()) {
                    self.note("MINIMUM", "at least", minimum, value);
                }
                if let Some(maximum) = shape.maximum.clone().filter(|it| number > it.as_f64()) {
                    self.note("MAXIMUM", "at most", maximum, value);
                }
            }
            Value::Array(items) => {
                if let Some(least) = shape.min_items.filter(|&least| (items.len() as u64) < least) {
                    self.note("MIN_ITEMS", "a size of at least", least.into(), &items.len().into());
                }
                let Some(shape) = &shape.items else { return };
                for (index, item) in items.iter().enumerate() {
                    self.within(&format!("[{index}]"), |walk| walk.visit(shape, item));
                }
            }
            Value::Object(entries) => self.visit_object(shape, entries),
            Value::Null | Value::Bool(_) => {}
        }
    }

    fn visit_text(&mut self, shape: &Shape, text: &str, value: &Value) {
        let length = text.chars().count() as u64;
        if let Some(least) = shape.min_length.filter(|&least| length < least) {
            self.note("MIN_LENGTH", "a length of at least", least.into(), &length.into());
        }
        if let Some(most) = shape.max_length.filter(|&most| length > most) {
            self.note("MAX_LENGTH", "a length of at most", most.into(), &length.into());
        }
        if let Some(part) = shape.contains.as_deref().filter(|part| !text.contains(part)) {
            self.note("STRING_CONTAINS", "text that contains", part.into(), value);
        }
    }

    fn visit_object(&mut self, shape: &Shape, entries: &Map<String, Value>) {
        for key in shape.required.iter().filter(|key| !entries.contains_key(*key)) {
            self.note_missing(key, entries);
        }
        for (key, shape) in &shape.properties {
            if let Some(value) = entries.get(key) {
                self.within(&format!(".{key}"), |walk| walk.visit(shape, value));
            }
        }
        if matches!(shape.others, Others::Allowed) {
            return;
        }
        let is_declared = |key: &String| shape.properties.iter().any(|(name, _)| name == key);
        for (key, value) in sorted(entries).into_iter().filter(|(key, _)| !is_declared(key)) {
            self.within(&format!(".{key}"), |walk| match &shape.others {
                Others::Like(shape) => walk.visit(shape, value),
                _ => walk.note("ADDITIONAL_PROPERTY", "no such key", Value::Null, value),
            });
        }
    }

    fn within(&mut self, step: &str, visit: impl FnOnce(&mut Self)) {
        let (length, was_secret) = (self.path.len(), self.is_secret);
        self.path += step;
        self.is_secret |= is_secret_key(step);
        visit(self);
        self.path.truncate(length);
        self.is_secret = was_secret;
    }

    /// Counts a violation, and says whether there is room to list it.
    fn has_room(&mut self) -> bool {
        self.total += 1;
        self.total <= MOST_LISTED
    }

    fn note(&mut self, code: &'static str, wanted: &str, expected: Value, actual: &Value) {
        if !self.has_room() {
            return;
        }
        let expected = match self.redactor.strings(&expected) {
            Value::Array(choices) if code == "ENUM_MISMATCH" => {
                choices.into_iter().map(|choice| clip(choice).0).collect()
            }
            other => clip(other).0,
        };
        let is_compared_whole = matches!(code, "CONST_MISMATCH" | "ENUM_MISMATCH");
        let (actual, actual_chars) = match actual {
            _ if self.is_secret => (REDACTED.into(), None),
            Value::Array(items) if !is_compared_whole => {
                (json!({ "kind": "array", "items": items.len() }), None)
            }
            Value::Object(entries) if !is_compared_whole => {
                (json!({ "kind": "object", "keys": entries.len() }), None)
            }
            other => clip(self.redactor.value(other)),
        };
        let path = shorten(&self.redactor.text(&self.path));
        let message = match code {
            "ADDITIONAL_PROPERTY" => format!("{path}: expected {wanted}"),
            _ => format!("{path}: expected {wanted} {expected}, found {actual}"),
        };
        self.listed.push(Violation {
            code,
            path,
            expected,
            actual,
            actual_chars,
            message,
            ..Violation::default()
        });
    }

    fn note_missing(&mut self, key: &str, entries: &Map<String, Value>) {
        if !self.has_room() {
            return;
        }
        let keys = sorted(entries).into_iter().take(MOST_KEYS);
        let keys: Vec<_> = keys.map(|(key, _)| shorten(&self.redactor.text(key))).collect();
        let path = shorten(&self.redactor.text(&format!("{}.{key}", self.path)));
        self.listed.push(Violation {
            code: "REQUIRED_MISSING",
            message: format!("{path} is missing; the keys are {keys:?}"),
            path,
            expected: cut(key).0.into(),
            observed_keys: Some(keys),
            observed_keys_total: Some(entries.len()).filter(|&count| count > MOST_KEYS),
            ..Violation::default()
        });
    }
}

/// A short value as it is. A long one becomes the start of its text, with its full length.
pub(super) fn clip(value: Value) -> (Value, Option<usize>) {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match cut(&text) {
        (start, length @ Some(_)) => (start.into(), length),
        _ => (value, None),
    }
}
