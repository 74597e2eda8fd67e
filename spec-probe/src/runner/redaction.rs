//! Makes what a server or a suite says fit for a report: secrets out first, then cut to size.

use serde_json::Value;

use crate::connection::{REDACTED, Secrets};
use crate::secret_names::MCPEAK_ENDINGS;
use crate::secret_values::is_secret_in_capitals;
use crate::suite::Suite;

/// MCPeak's limit on a value in a report, in code points.
const MOST_CHARS: usize = 200;

pub(crate) struct Redactor<'a> {
    secrets: &'a Secrets,
    /// The secrets among a suite's inputs, which a server may repeat in any later reply.
    echoes: Secrets,
}

impl<'a> Redactor<'a> {
    pub fn new(secrets: &'a Secrets) -> Redactor<'a> {
        Redactor { secrets, echoes: Secrets::default() }
    }

    pub fn with_inputs_of(mut self, suite: &Suite) -> Redactor<'a> {
        let inputs = suite.cases.iter().filter_map(|case| Some(case.call()?.1));
        let controls = suite.cases.iter().filter_map(|case| Some(&case.control.as_ref()?.input));
        for (key, value) in inputs.chain(controls).flatten() {
            self.note_input(value, is_secret_key(key));
        }
        self
    }

    fn note_input(&mut self, value: &Value, is_secret: bool) {
        match value {
            Value::String(text) if is_secret => self.echoes.add("secret", text),
            Value::String(text) => self.secrets.note_ids(text),
            Value::Array(items) => items.iter().for_each(|item| self.note_input(item, is_secret)),
            Value::Object(entries) => {
                for (key, value) in entries {
                    self.note_input(value, is_secret || is_secret_key(key));
                }
            }
            _ => {}
        }
    }

    pub fn text(&self, text: &str) -> String {
        self.echoes.redact(&self.secrets.redact_quote(text))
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
                redacted if redacted != value => redacted.to_string(),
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

/// Whether a report hides what is under this key. As in MCPeak, its last words decide:
/// `accessToken` holds a secret, and `tokenCount` does not.
pub(crate) fn is_secret_key(key: &str) -> bool {
    if is_secret_in_capitals(key.trim_start_matches('.')) {
        return true;
    }
    let key = key.trim_end_matches(|c: char| !c.is_ascii_alphabetic()).as_bytes();
    let starts_word = |at: usize| {
        let is_lower = |at: usize| key.get(at).is_some_and(u8::is_ascii_lowercase);
        at == 0
            || !key[at - 1].is_ascii_alphabetic()
            || (key[at].is_ascii_uppercase() && (is_lower(at - 1) || is_lower(at + 1)))
    };
    let spells_secret = |ending: &[u8]| {
        let letters = ending.iter().filter(|c| c.is_ascii_alphanumeric());
        let letters = letters.map(u8::to_ascii_lowercase);
        MCPEAK_ENDINGS.iter().chain(&["clientsecret"]).any(|word| {
            let plural = word.bytes().chain([b's']);
            letters.clone().eq(word.bytes()) || letters.clone().eq(plural)
        })
    };
    (0..key.len())
        .any(|at| key[at].is_ascii_alphabetic() && starts_word(at) && spells_secret(&key[at..]))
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
