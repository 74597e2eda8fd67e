//! The values that a session's marks stand for. It holds `[env:NAME]` for each variable that the
//! user passes to the server, and `[key:LABEL]` for the server's own [`Keys`].

use std::collections::BTreeMap;

use url::Url;

use super::call::LiveRequest;
use super::fields::Fields;
use super::keys::Keys;
use super::placeholders::{self, Piece, key_mark, variable_mark};
use crate::connection::Target;
use crate::json;

/// Anything shorter is no credential, and would be found everywhere.
const MIN_LENGTH: usize = 4;

#[derive(Default)]
pub struct Variables {
    passed: BTreeMap<String, String>,
    pub keys: Keys,
}

impl Variables {
    pub fn new<'a>(values: impl IntoIterator<Item = (&'a str, &'a str)>) -> Variables {
        let passed = values.into_iter().map(|(name, value)| (name.into(), value.trim().into()));
        Variables { passed: passed.collect(), keys: Keys::default() }
    }

    pub fn of(target: &Target, names: &[String]) -> Variables {
        let mut variables = Variables::new(
            names.iter().filter_map(|name| Some((name.as_str(), target.env(name)?.to_str()?))),
        );
        variables.keys = Keys::new(target.secrets());
        for (name, value) in target.own_credentials() {
            variables.keys.note_variable(&name, &value);
        }
        variables
    }

    /// Takes note of the keys that the server has when it makes this request.
    pub fn note_request(&mut self, live: &LiveRequest) {
        for (name, value) in &live.environment {
            let value = json::text(value);
            if self.passed.get(name).is_none_or(|passed| passed != value.trim()) {
                self.keys.note_variable(name, value);
            }
        }
        self.keys.note_url(&live.url);
    }

    /// The present values of a mark, the likeliest last.
    pub fn values(&self, mark: Piece) -> &[String] {
        let passed = mark.variable().or(mark.key()).and_then(|name| self.passed.get(name));
        match (passed, mark.key()) {
            (Some(value), _) => std::slice::from_ref(value),
            (None, Some(label)) => self.keys.values(label),
            (None, None) => &[],
        }
    }

    /// The marks and values of those that must not be stored.
    pub fn hidden(&self) -> impl Iterator<Item = (String, &str)> {
        let plain = |value: &str| value.len() < MIN_LENGTH || ["true", "false"].contains(&value);
        let passed = self.passed.iter().map(|(name, value)| (variable_mark(name), value.as_str()));
        let own = self.keys.hidden().map(|(label, value)| (key_mark(label), value));
        passed.chain(own).filter(move |(_, value)| !plain(value))
    }

    /// Puts today's values in place of their marks. `in_json` has them escaped for a JSON string.
    pub fn restore(&self, text: &[u8], in_json: bool) -> Vec<u8> {
        let mut restored = Vec::with_capacity(text.len());
        for piece in placeholders::pieces(text) {
            match (piece, self.values(piece).last()) {
                (_, Some(value)) if in_json => restored.extend(json::escaped(value).bytes()),
                (_, Some(value)) => restored.extend(value.bytes()),
                (Piece::Literal(bytes) | Piece::Mark(bytes), None) => restored.extend(bytes),
            }
        }
        restored
    }

    pub fn restore_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.restore(text.as_bytes(), false)).into_owned()
    }
}

/// The ways in which a value shows in a call, escapes aside.
pub fn spellings(value: &str) -> Vec<String> {
    let mut spellings = vec![value.to_owned(), value.replace(' ', "+")];
    if let Some(url) = Url::parse(value).ok().filter(Url::has_host) {
        let whole = Fields::default().url(value);
        // The server may add parameters, which are sorted in among these.
        let mut base = whole.split('?').next().unwrap_or_default();
        // Parsing gives a bare origin a slash, which belongs to the path that follows.
        if url.path() == "/" && !value.ends_with('/') {
            base = base.trim_end_matches('/');
        }
        spellings.push(base.to_owned());
        spellings.extend(url.query().map(|_| whole.clone()));
    }
    spellings
}
