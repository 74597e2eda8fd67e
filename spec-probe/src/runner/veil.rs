//! Makes what a server or a suite says fit for a report: secrets out first, then cut to size.

use aho_corasick::{AhoCorasick, MatchKind};
use serde_json::Value;

use crate::connection::{REDACTED, Secrets};
use crate::suite::Suite;

/// MCPeak's limit on a value in a report, in code points.
const MOST_CHARS: usize = 200;
/// Shorter passwords of a suite are not looked for in text, which they would turn to rags.
const SHORTEST_ECHO: usize = 4;

/// A key that ends in one of these words holds a secret: `accessToken` does, `tokenCount` not.
const SECRET_WORDS: [&str; 14] = [
    "accesstoken",
    "apikey",
    "authorization",
    "clientsecret",
    "cookie",
    "credential",
    "passwd",
    "password",
    "privatekey",
    "refreshtoken",
    "secret",
    "secretkey",
    "signingkey",
    "token",
];

pub(crate) struct Veil<'a> {
    secrets: &'a Secrets,
    /// Finds the secrets among a suite's inputs, which a server may repeat in any later reply.
    echoes: Option<AhoCorasick>,
}

impl<'a> Veil<'a> {
    pub fn new(secrets: &'a Secrets) -> Veil<'a> {
        Veil { secrets, echoes: None }
    }

    pub fn with_inputs_of(self, suite: &Suite) -> Veil<'a> {
        let mut found = Vec::new();
        for (key, value) in suite.cases.iter().filter_map(|case| Some(case.call()?.1)).flatten() {
            collect_secrets(value, is_secret_key(key), &mut found);
        }
        if found.is_empty() {
            return self;
        }
        // The longest, so that no secret is left half hidden by a part of itself.
        let echoes = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(found);
        Veil { echoes: echoes.ok(), ..self }
    }

    pub fn text(&self, text: &str) -> String {
        let text = self.secrets.redact(text);
        let Some(echoes) = &self.echoes else { return text };
        let mut veiled = String::new();
        echoes.replace_all_with(&text, &mut veiled, |_, _, veiled| {
            veiled.push_str(REDACTED);
            true
        });
        veiled
    }

    /// For a value whose keys are not data, such as a schema: only its strings are looked at.
    pub fn strings(&self, value: &Value) -> Value {
        self.copy(value, false)
    }

    /// Also hides whatever is under a key like `password`.
    pub fn value(&self, value: &Value) -> Value {
        self.copy(value, true)
    }

    fn copy(&self, value: &Value, by_key: bool) -> Value {
        match value {
            Value::String(text) => self.text(text).into(),
            Value::Array(items) => items.iter().map(|item| self.copy(item, by_key)).collect(),
            Value::Object(entries) => {
                let copy = |(key, value): (&String, &Value)| match by_key && is_secret_key(key) {
                    true => (key.clone(), REDACTED.into()),
                    false => (self.secrets.redact(key), self.copy(value, by_key)),
                };
                Value::Object(entries.iter().map(copy).collect())
            }
            scalar => {
                let mut scalar = scalar.clone();
                self.secrets.redact_json(&mut scalar);
                scalar
            }
        }
    }

    /// A server's text, which may be JSON with secrets under its keys.
    pub fn message(&self, text: &str) -> String {
        match serde_json::from_str(text) {
            Ok(value @ (Value::Object(_) | Value::Array(_))) => match self.value(&value) {
                veiled if veiled != value => veiled.to_string(),
                _ => self.text(text),
            },
            _ => self.text(text),
        }
    }

    /// The start of a string, or of any other value as JSON.
    pub fn excerpt(&self, value: &Value) -> String {
        match value {
            Value::String(text) => shorten(&self.message(text)),
            other => shorten(&self.value(other).to_string()),
        }
    }
}

/// The start of a text, and the length of the whole if that is not all of it.
pub(crate) fn cut(text: &str) -> (&str, Option<usize>) {
    match text.char_indices().nth(MOST_CHARS) {
        Some((end, _)) => (&text[..end], Some(text.chars().count())),
        None => (text, None),
    }
}

pub(crate) fn shorten(text: &str) -> String {
    match cut(text) {
        (start, Some(length)) => format!("{start}… ({length} characters)"),
        (whole, None) => whole.to_owned(),
    }
}

fn collect_secrets<'a>(value: &'a Value, is_secret: bool, found: &mut Vec<&'a str>) {
    match value {
        Value::String(text) if is_secret && text.len() >= SHORTEST_ECHO => found.push(text),
        Value::Array(items) => {
            items.iter().for_each(|item| collect_secrets(item, is_secret, found))
        }
        Value::Object(entries) => {
            for (key, value) in entries {
                collect_secrets(value, is_secret || is_secret_key(key), found);
            }
        }
        _ => {}
    }
}

pub(crate) fn is_secret_key(key: &str) -> bool {
    let key = key.trim_end_matches(|c: char| !c.is_ascii_alphabetic()).as_bytes();
    let starts_word = |at: usize| {
        let is_lower = |at: usize| key.get(at).is_some_and(u8::is_ascii_lowercase);
        at == 0
            || !key[at - 1].is_ascii_alphabetic()
            || (key[at].is_ascii_uppercase() && (is_lower(at - 1) || is_lower(at + 1)))
    };
    (0..key.len()).filter(|&at| starts_word(at)).any(|at| {
        let letters = || key[at..].iter().filter(|c| c.is_ascii_alphanumeric());
        let letters = || letters().map(u8::to_ascii_lowercase);
        SECRET_WORDS
            .iter()
            .any(|word| letters().eq(word.bytes()) || letters().eq(word.bytes().chain([b's'])))
    })
}

#[cfg(test)]
mod tests {
    use super::is_secret_key;

    #[test]
    fn a_key_is_secret_by_its_last_words() {
        for key in ["token", "X-Api-Key", "APIKey2", "sessionToken", "DB_PASSWORD", "credentials"] {
            assert!(is_secret_key(key), "{key}");
        }
        for key in ["tokenCount", "cacheKey", "secretary", "betoken", "", "名前"] {
            assert!(!is_secret_key(key), "{key}");
        }
    }
}
