//! The variables that the user passes to the server. A session holds `[env:NAME]` for their values.

use std::collections::BTreeMap;

use url::Url;

use super::fields::Fields;
use super::marks::{self, Piece};
use crate::connection::Target;
use crate::json;

/// Anything shorter is no credential, and would be found everywhere.
const MIN_LENGTH: usize = 4;

#[derive(Default)]
pub struct Variables(BTreeMap<String, String>);

impl Variables {
    pub fn new<'a>(values: impl IntoIterator<Item = (&'a str, &'a str)>) -> Variables {
        Variables(
            values.into_iter().map(|(name, value)| (name.into(), value.trim().into())).collect(),
        )
    }

    pub fn of(target: &Target, names: &[String]) -> Variables {
        Variables::new(
            names.iter().filter_map(|name| Some((name.as_str(), target.env(name)?.to_str()?))),
        )
    }

    /// The ways in which a variable's value shows in a call, escapes aside.
    pub fn spellings(&self, name: &str) -> Option<Vec<String>> {
        let value = self.0.get(name)?;
        let mut spellings = vec![value.clone(), value.replace(' ', "+")];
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
        Some(spellings)
    }

    /// The names and values of those that must not be stored.
    pub fn hidden(&self) -> impl Iterator<Item = (&str, &str)> {
        let plain = |value: &str| value.len() < MIN_LENGTH || ["true", "false"].contains(&value);
        let all = self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        all.filter(move |(_, value)| !plain(value))
    }

    /// Puts today's values in place of their marks. `in_json` has them escaped for a JSON string.
    pub fn restore(&self, text: &[u8], in_json: bool) -> Vec<u8> {
        let mut restored = Vec::with_capacity(text.len());
        for piece in marks::pieces(text) {
            match (piece, piece.variable().and_then(|name| self.0.get(name))) {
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
