//! The keys that a server has of its own, which Casewise was not given.
//!
//! A session holds `[key:LABEL]` in their place. For a variable that the server has loaded, the
//! label is its name. Any other key is guessed from its look in a URL's path, and its label is a
//! short hash. So if the guess is wrong and it is an id, it still tells its calls from the others.

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};

use super::call::Response;
use super::placeholders::{Piece, pieces};
use crate::connection::Secrets;
use crate::secret_values::{
    is_collection, is_credential, is_distinctive, is_uuid, keys_in_path, looks_random, tokens,
};

/// Far too few to give a key away, and enough to tell a session's ids apart.
const HASH_BYTES: usize = 4;
/// No server has more keys. Further guesses are ids, which would only slow its reports down.
const MOST_IN_REPORTS: usize = 100;

#[derive(Default)]
pub struct Keys {
    /// The values of each label, the latest last. Several `.env` files may set one name.
    values: BTreeMap<String, Vec<String>>,
    /// The label of each value that must not be stored.
    hidden: BTreeMap<String, String>,
    /// Variables with values like `demo`, which are hidden only once a path shows them to be keys.
    plain: BTreeMap<String, String>,
    /// The labels in the session that is replayed, and whether each matches only its own value.
    recorded: BTreeMap<String, bool>,
    /// What the run's reports hide. It also knows the ids in the suite's inputs.
    secrets: Secrets,
    /// The secrets that Casewise was given, which have marks of their own.
    given: Vec<String>,
}

impl Keys {
    pub fn new(secrets: &Secrets) -> Keys {
        Keys { secrets: secrets.clone(), given: secrets.values(), ..Keys::default() }
    }

    /// Takes note of one of the server's variables, if it holds a credential.
    pub fn note_variable(&mut self, name: &str, value: &str) {
        let value = value.trim();
        let is_known = self.values(name).iter().any(|known| known == value);
        let fits_in_mark = tokens(name).eq([name]);
        if is_known || value.is_empty() || !fits_in_mark {
            return;
        }
        if !is_credential(name, value) {
            // The name has settled that a lone random value, as of `SHEET_ID`, is no key.
            if looks_random(value) {
                self.secrets.note_ids(value);
            }
            return;
        }
        self.values.entry(name.to_owned()).or_default().push(value.to_owned());
        if is_distinctive(value) {
            self.given.push(value.to_owned());
            self.hide(name, value);
        } else {
            self.plain.insert(value.to_owned(), name.to_owned());
        }
    }

    /// Takes note of the ids that a response hands out.
    pub fn note_response(&self, response: &Response) {
        response.headers.values().for_each(|value| self.secrets.note_ids(value));
        self.secrets.note_ids(&String::from_utf8_lossy(&response.body.0));
    }

    /// Takes note of the keys in the path of a request.
    pub fn note_url(&mut self, url: &str) {
        for segment in url.split(['?', '#']).take(1).flat_map(|url| url.split('/').skip(3)) {
            if let Some(name) = self.plain.remove(segment) {
                self.hide(&name, segment);
            }
        }
        for key in keys_in_path(url).into_iter().map(|at| &url[at]) {
            if !self.secrets.is_id(key) && !self.is_known(key) {
                let label = hash(key.as_bytes());
                self.values.insert(label.clone(), vec![key.to_owned()]);
                self.hide(&label, key);
            }
        }
    }

    /// Takes note of the labels in a session's URLs.
    ///
    /// A key is the same in every call. So where several hashes follow one prefix, as in
    /// `/avatar/[key:…]`, they are ids, and no other value may stand for them. Nor may it for one
    /// that follows the name of a collection.
    pub fn note_recorded<'a>(&mut self, urls: impl Iterator<Item = &'a str>) {
        let mut by_prefix = BTreeMap::<&str, BTreeSet<&str>>::new();
        for url in urls {
            let mut at = 0;
            for piece in pieces(url.as_bytes()) {
                if let Some(label) = piece.key().filter(|label| is_hash(label)) {
                    by_prefix.entry(&url[..at]).or_default().insert(label);
                }
                let (Piece::Literal(bytes) | Piece::Mark(bytes)) = piece;
                at += bytes.len();
            }
        }
        for (prefix, labels) in by_prefix {
            let are_ids = labels.len() > 1 || prefix.rsplit('/').nth(1).is_some_and(is_collection);
            for &label in &labels {
                *self.recorded.entry(label.to_owned()).or_default() |= are_ids;
            }
        }
    }

    pub fn values(&self, label: &str) -> &[String] {
        self.values.get(label).map_or(&[], Vec::as_slice)
    }

    /// The labels and values of those that must not be stored.
    pub fn hidden(&self) -> impl Iterator<Item = (&str, &str)> {
        self.hidden.iter().map(|(value, label)| (label.as_str(), value.as_str()))
    }

    /// Whether this part of a live request may stand where the key was: a dummy may, an id not.
    pub fn may_stand_for(&self, label: &str, live: &[u8]) -> bool {
        if !is_hash(label) {
            return true;
        }
        let own = hash(live);
        let is_id = self.recorded.contains_key(&own)
            || str::from_utf8(live).is_ok_and(|live| is_uuid(live) || self.secrets.is_id(live));
        own == label || !(is_id || self.recorded.get(label) == Some(&true))
    }

    /// Whether a token holds a known secret, as `botKEY` does, or is a part of one.
    fn is_known(&self, token: &str) -> bool {
        let overlaps = |secret: &String| {
            secret.contains(token) || (is_distinctive(secret) && token.contains(secret.as_str()))
        };
        self.hidden.contains_key(token) || self.given.iter().any(overlaps)
    }

    fn hide(&mut self, label: &str, value: &str) {
        self.hidden.entry(value.to_owned()).or_insert_with(|| label.to_owned());
        if !is_hash(label) || self.hidden.len() <= MOST_IN_REPORTS {
            self.secrets.add("key", value);
        }
    }
}

fn hash(value: &[u8]) -> String {
    Sha256::digest(value)[..HASH_BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn is_hash(label: &str) -> bool {
    label.len() == 2 * HASH_BYTES
        && label.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

#[cfg(test)]
mod tests {
    use super::Keys;

    #[test]
    fn variables_tell_keys_from_ids_in_a_path() {
        let mut keys = Keys::default();
        keys.note_variable("SHEET_ID", "64b7f0c2a1d3e5f7091b2c3d");
        keys.note_variable("SHEET_KEY", "demo");
        keys.note_variable("DB_PASSWORD", "postgres");
        keys.note_url("https://api.test/demo/64b7f0c2a1d3e5f7091b2c3d?q=postgres");
        assert_eq!(Vec::from_iter(keys.hidden()), [("SHEET_KEY", "demo")]);
    }
}
