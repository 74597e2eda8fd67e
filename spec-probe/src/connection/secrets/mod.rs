//! The values that must appear in no output.

mod command;
mod finder;
mod forms;
mod lengths;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;

pub(crate) use forms::base64 as base64_forms;

use crate::secret_names::may_be_secret;
use crate::secret_values::{find_in_message, keys_in_path, looks_random, tokens};
use finder::Finder;
use lengths::{DISTINCT, SHORTEST};

pub(crate) const REDACTED: &str = "[REDACTED]";
/// Switches, which are no secret under any name.
const SWITCHES: &[&str] = &["false", "none", "null", "true"];
/// Settings, which are no secret unless their name says so.
const SETTINGS: &[&str] = &[
    "debug",
    "development",
    "error",
    "info",
    "json",
    "production",
    "test",
    "trace",
    "utf-8",
    "verbose",
    "warn",
    "warning",
];

/// Finds secrets in text: as they are, escaped, encoded, or cut short.
///
/// Clones share their values, so one that a session learns during a run is hidden in its reports.
#[derive(Clone, Default)]
pub struct Secrets(Arc<Mutex<Known>>);

#[derive(Default)]
struct Known {
    values: BTreeSet<String>,
    /// Built when it is first needed after a change.
    finder: Option<Finder>,
    /// Tokens that look like keys, but are known to be data.
    ids: HashSet<String>,
}

impl Secrets {
    /// Adds a value. Its name tells a short password from a setting such as `DEBUG=true`.
    pub fn add(&mut self, name: &str, value: &str) {
        let value = value.trim();
        let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(value));
        let is_setting = is_among(SETTINGS) || value.parse::<u16>().is_ok();
        if is_among(SWITCHES) || (is_setting && !may_be_secret(name)) {
            return;
        }
        self.insert(value);
        // Logs put a prefix before each line of a key.
        for line in value.lines().map(str::trim).filter(|line| line.len() >= DISTINCT) {
            self.insert(line);
        }
        if let Ok(url) = Url::parse(value) {
            self.add_url(&url);
        }
        self.add_credentials(value);
    }

    /// Each secret, as it was given.
    pub fn values(&self) -> Vec<String> {
        self.known().values.iter().cloned().collect()
    }

    /// The text with `[REDACTED]` in place of each secret.
    pub fn redact(&self, text: &str) -> String {
        let Known { values, finder, .. } = &mut *self.known();
        if values.is_empty() {
            return text.to_owned();
        }
        hide(text, finder.get_or_insert_with(|| Finder::new(values)).find(text))
    }

    /// For a server's words that a report quotes. This also hides what only looks like a secret,
    /// which would spoil a result that is passed on as data.
    pub fn redact_quote(&self, text: &str) -> String {
        let text = self.redact(text);
        let mut found = find_in_message(&text);
        found.retain(|at| !self.is_id(&text[at.clone()]));
        hide(&text, found)
    }

    /// Takes note of the ids in a suite's input or an API's response, so that their look alone does
    /// not make them secrets.
    pub fn note_ids(&self, text: &str) {
        let random = tokens(text).filter(|token| looks_random(token));
        self.known().ids.extend(random.map(str::to_owned));
    }

    /// Whether [`Secrets::note_ids`] has seen this token.
    pub fn is_id(&self, token: &str) -> bool {
        self.known().ids.contains(token)
    }

    /// Redacts every string, number and key. Short keys stay, so that a report keeps its shape.
    pub fn redact_json(&self, value: &mut Value) {
        if self.known().values.is_empty() {
            return;
        }
        match value {
            Value::String(text) => *text = self.redact(text),
            Value::Number(number) if self.known().values.contains(&number.to_string()) => {
                *value = REDACTED.into();
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact_json(item)),
            Value::Object(object) => {
                for (key, mut item) in std::mem::take(object) {
                    self.redact_json(&mut item);
                    object.insert(if key.len() < DISTINCT { key } else { self.redact(&key) }, item);
                }
            }
            _ => {}
        }
    }

    pub(super) fn add_header(&mut self, name: &str, value: &str) {
        self.add(name, value);
        if name == "cookie" {
            for (_, value) in value.split(';').filter_map(|cookie| cookie.split_once('=')) {
                self.add("", value);
            }
        }
    }

    pub(super) fn add_url(&mut self, url: &Url) {
        // A user without a password is a token.
        let secret = url.password().unwrap_or(url.username());
        if !secret.is_empty() {
            self.insert(secret);
            self.insert(&decoded(secret));
            let password = decoded(url.password().unwrap_or_default());
            self.insert(&BASE64_STANDARD.encode(format!("{}:{password}", decoded(url.username()))));
        }
        for at in keys_in_path(url.path()) {
            self.insert(&url.path()[at]);
        }
        for pair in url.query().unwrap_or_default().split('&') {
            if let Some((_, value)) = pair.split_once('=').filter(|(name, _)| may_be_secret(name)) {
                self.insert(value);
                self.insert(&decoded(value));
                self.insert(&decoded(&value.replace('+', " ")));
            }
        }
    }

    /// Here even a secret that is too short to look for has a known place.
    pub(super) fn redact_url(&self, url: &Url) -> String {
        let mut shown = format!("{}://", url.scheme());
        match (url.username(), url.password()) {
            ("", None) => {}
            (_, None) => shown += &format!("{REDACTED}@"),
            (user, Some(_)) => shown += &format!("{user}:{REDACTED}@"),
        }
        shown += &self.redact(&url[url::Position::BeforeHost..url::Position::AfterPath]);
        if let Some(query) = url.query() {
            let pairs = query.split('&').map(|pair| match pair.split_once('=') {
                Some((name, _)) if may_be_secret(name) => format!("{name}={REDACTED}"),
                _ => self.redact(pair),
            });
            shown += &format!("?{}", pairs.collect::<Vec<_>>().join("&"));
        }
        shown
    }

    /// The token after a scheme such as `Bearer`, and the password inside `Basic`.
    fn add_credentials(&mut self, value: &str) {
        let Some((scheme, token)) = value.split_once(' ') else { return };
        if !["apikey", "basic", "bearer", "token"].contains(&scheme.to_ascii_lowercase().as_str()) {
            return;
        }
        self.insert(token.trim());
        let pair =
            BASE64_STANDARD.decode(token.trim()).ok().and_then(|b| String::from_utf8(b).ok());
        if let Some((user, password)) = pair.as_deref().and_then(|pair| pair.split_once(':')) {
            self.insert(if password.is_empty() { user } else { password });
        }
    }

    fn insert(&mut self, value: &str) {
        let mut known = self.known();
        if value.len() >= SHORTEST
            && !REDACTED.contains(value)
            && known.values.insert(value.to_owned())
        {
            known.finder = None;
        }
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Secrets({} values)", self.known().values.len())
    }
}

/// The text with `[REDACTED]` in place of these ranges, which are sorted by their starts.
fn hide(text: &str, ranges: Vec<Range<usize>>) -> String {
    let (mut redacted, mut done) = (String::new(), 0);
    for range in ranges {
        if let Some(before) = text.get(done..range.start) {
            redacted += before;
            redacted += REDACTED;
        }
        done = done.max(range.end);
    }
    redacted + text.get(done..).unwrap_or_default()
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
