//! The values that must appear in no output.

mod command;
mod finder;
mod forms;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::OnceLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;

pub(crate) use forms::base64 as base64_forms;

use finder::Finder;

pub(crate) const REDACTED: &str = "[REDACTED]";
/// Replacing anything shorter would wreck the output, and show the value by where it went.
const SHORTEST: usize = 4;
/// From this length on, a value is unlikely to turn up by chance.
const DISTINCT: usize = 8;
/// Far looser than `secret_names`, since in a report it costs little to hide too much.
const SECRET_WORDS: &[&str] = &[
    "auth",
    "cookie",
    "credential",
    "jwt",
    "key",
    "pass",
    "pwd",
    "secret",
    "session",
    "sig",
    "token",
];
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
#[derive(Clone, Default)]
pub struct Secrets {
    values: BTreeSet<String>,
    finder: OnceLock<Finder>,
}

impl Secrets {
    /// Adds a value. Its name tells a short password from a setting such as `DEBUG=true`.
    pub fn add(&mut self, name: &str, value: &str) {
        let value = value.trim();
        let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(value));
        let is_setting = is_among(SETTINGS) || value.parse::<u16>().is_ok();
        if is_among(SWITCHES) || (is_setting && !is_secret_name(name)) {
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
    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(String::as_str)
    }

    /// The text with `[REDACTED]` in place of each secret.
    pub fn redact(&self, text: &str) -> String {
        if self.values.is_empty() {
            return text.to_owned();
        }
        let (mut redacted, mut done) = (String::new(), 0);
        for range in self.finder.get_or_init(|| Finder::new(&self.values)).find(text) {
            redacted += text.get(done..range.start).unwrap_or_default();
            redacted += REDACTED;
            done = range.end;
        }
        redacted + text.get(done..).unwrap_or_default()
    }

    /// Redacts every string, number and key. Short keys stay, so that a report keeps its shape.
    pub fn redact_json(&self, value: &mut Value) {
        if self.values.is_empty() {
            return;
        }
        match value {
            Value::String(text) => *text = self.redact(text),
            Value::Number(number) if self.values.contains(&number.to_string()) => {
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
        for pair in url.query().unwrap_or_default().split('&') {
            if let Some((_, value)) = pair.split_once('=').filter(|(name, _)| is_secret_name(name))
            {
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
                Some((name, _)) if is_secret_name(name) => format!("{name}={REDACTED}"),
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
        if value.len() >= SHORTEST
            && !REDACTED.contains(value)
            && self.values.insert(value.to_owned())
        {
            self.finder = OnceLock::new();
        }
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Secrets({} values)", self.values.len())
    }
}

fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name == "code" || SECRET_WORDS.iter().any(|word| name.contains(word))
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
