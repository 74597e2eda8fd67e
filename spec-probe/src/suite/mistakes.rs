//! Collects every mistake in a suite, each with its path and its place in the file.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use casewise::error::suggest;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// Past this many, mistakes are only counted.
const MOST_SHOWN: usize = 100;
/// The longest delay that a JavaScript timer takes, and so MCPeak's limit.
const MAX_TIMEOUT_MS: u64 = i32::MAX as u64;

#[derive(Clone, Copy)]
enum PathSegment<'a> {
    Key(&'a str),
    Index(usize),
}

/// A path into the suite, such as `cases[2].operation`.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    parent: Option<(&'a Place<'a>, PathSegment<'a>)>,
    /// The text of the value here, where it is known without a search.
    text: Option<&'a str>,
}

impl<'a> Place<'a> {
    pub fn root(text: &'a str) -> Place<'a> {
        Place { parent: None, text: Some(text) }
    }

    pub fn key(&'a self, key: &'a str) -> Place<'a> {
        Place { parent: Some((self, PathSegment::Key(key))), text: None }
    }

    pub fn index(&'a self, index: usize) -> Place<'a> {
        Place { parent: Some((self, PathSegment::Index(index))), text: None }
    }

    pub fn holding(self, text: &'a str) -> Place<'a> {
        Place { text: Some(text), ..self }
    }

    /// The part of the file that holds this value, or else the nearest value around it.
    fn find(&self) -> &'a str {
        let (None, Some((parent, step))) = (self.text, self.parent) else {
            return self.text.unwrap_or_default();
        };
        let around = parent.find();
        let found = match step {
            PathSegment::Key(key) => serde_json::from_str::<BTreeMap<String, &RawValue>>(around)
                .ok()
                .and_then(|entries| entries.get(key).copied()),
            PathSegment::Index(index) => serde_json::from_str::<Vec<&RawValue>>(around)
                .ok()
                .and_then(|items| items.get(index).copied()),
        };
        found.map_or(around, RawValue::get)
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parent {
            None => f.write_str("$"),
            Some((Place { parent: None, .. }, PathSegment::Key(key))) => key.escape_debug().fmt(f),
            Some((parent, PathSegment::Key(key))) => write!(f, "{parent}.{}", key.escape_debug()),
            Some((parent, PathSegment::Index(index))) => write!(f, "{parent}[{index}]"),
        }
    }
}

/// The mistakes so far. A reader that finds one notes it here, gives `None`, and goes on.
pub(super) struct Mistakes<'a> {
    file: &'a Path,
    text: &'a str,
    shown: Vec<String>,
    count: usize,
}

impl<'a> Mistakes<'a> {
    pub fn new(file: &'a Path, text: &'a str) -> Mistakes<'a> {
        Mistakes { file, text, shown: Vec::new(), count: 0 }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// `code` is MCPeak's name for this kind of mistake.
    pub fn add(&mut self, code: &str, place: &Place, message: &str, hint: &str) {
        self.count += 1;
        if self.count <= MOST_SHOWN {
            let start = place.find().as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
            let message = format!("{place} {message} [{code}]");
            self.shown.push(located(self.file, self.text, start, &message, hint));
        }
    }

    /// The value, if there is one and `read` takes it as `wanted`.
    pub fn typed<'v, T>(
        &mut self,
        value: Option<&'v Value>,
        place: &Place,
        wanted: &str,
        read: impl FnOnce(&'v Value) -> Option<T>,
    ) -> Option<T> {
        let Some(value) = value else {
            self.add("MISSING_REQUIRED_FIELD", place, "is missing", &format!("add it: {wanted}"));
            return None;
        };
        let found = read(value);
        if found.is_none() {
            self.add("INVALID_TYPE", place, "has the wrong type", &format!("write {wanted}"));
        }
        found
    }

    pub fn object<'v>(
        &mut self,
        value: Option<&'v Value>,
        place: &Place,
    ) -> Option<&'v Map<String, Value>> {
        self.typed(value, place, "an object", Value::as_object)
    }

    pub fn list<'v>(&mut self, value: Option<&'v Value>, place: &Place) -> Option<&'v [Value]> {
        self.typed(value, place, "a list", |value| Some(value.as_array()?.as_slice()))
    }

    pub fn flag(&mut self, value: Option<&Value>, place: &Place) -> Option<bool> {
        self.typed(value, place, "true or false", Value::as_bool)
    }

    /// A string with more than white space in it.
    pub fn text(&mut self, value: Option<&Value>, place: &Place) -> Option<String> {
        let text = self.typed(value, place, "a string", Value::as_str)?;
        if text.trim().is_empty() {
            self.add("INVALID_VALUE", place, "is blank", "write some text");
            return None;
        }
        Some(text.to_owned())
    }

    /// One of a few strings.
    pub fn word<'v>(
        &mut self,
        value: Option<&'v Value>,
        place: &Place,
        words: &[&str],
    ) -> Option<&'v str> {
        let wanted = format!("one of \"{}\"", words.join("\", \""));
        let word = self.typed(value, place, &wanted, Value::as_str)?;
        if !words.contains(&word) {
            self.add("INVALID_VALUE", place, "is unknown", &suggest(word, words.iter().copied()));
            return None;
        }
        Some(word)
    }

    /// An optional number of milliseconds.
    pub fn timeout(&mut self, value: Option<&Value>, place: &Place) -> Option<u64> {
        let timeout = value?.as_u64().filter(|ms| (1..=MAX_TIMEOUT_MS).contains(ms));
        if timeout.is_none() {
            let hint = format!("write a whole number of milliseconds from 1 to {MAX_TIMEOUT_MS}");
            self.add("INVALID_TIMEOUT", place, "is not a timeout", &hint);
        }
        timeout
    }

    /// The version of a format, from 1 to the latest.
    pub fn version(&mut self, value: Option<&Value>, place: &Place, latest: u64) {
        let is_known =
            |version: &Value| version.as_u64().is_some_and(|it| (1..=latest).contains(&it));
        if self.typed(value, place, &latest.to_string(), Some).is_some_and(|it| !is_known(it)) {
            let earlier = if latest > 1 { " and earlier" } else { "" };
            let hint = &format!("this Casewise reads version {latest}{earlier}");
            self.add("UNSUPPORTED_SCHEMA_VERSION", place, "is an unknown version", hint);
        }
    }

    pub fn only_keys(&mut self, object: &Map<String, Value>, place: &Place, keys: &[&str]) {
        for key in object.keys().filter(|key| !keys.contains(&key.as_str())) {
            let hint = suggest(key, keys.iter().copied());
            self.add("UNKNOWN_FIELD", &place.key(key), "is an unknown key", &hint);
        }
    }
}

impl fmt::Display for Mistakes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown.join("\n"))?;
        match self.count - self.shown.len() {
            0 => Ok(()),
            rest => write!(f, "\n… and {rest} more"),
        }
    }
}

/// A message with its file, line and column. The line is not quoted, as it may hold a password.
pub(super) fn located(file: &Path, text: &str, at: usize, message: &str, hint: &str) -> String {
    let before = &text[..text.floor_char_boundary(at)];
    let line = before.bytes().filter(|&byte| byte == b'\n').count() + 1;
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    format!("{}:{line}:{column}: {message}\n  help: {hint}", file.display())
}
