//! The approval fingerprint: SHA-256 of JSON as JavaScript writes it, with its keys sorted.

use std::cmp::Ordering;

use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::javascript::{by_utf16, canonical, sorted};

/// Hashes a suite whose cases arrive one at a time.
pub(super) struct Fingerprint {
    hash: Sha256,
    /// What follows the last case.
    tail: String,
    has_cases: bool,
}

impl Fingerprint {
    /// `head` is the suite without `cases` and `approval`.
    pub fn new(head: &Map<String, Value>) -> Fingerprint {
        let (mut lead, mut tail) = (String::from("{"), String::from("]"));
        for (key, value) in sorted(head) {
            let entry = format!("{}:{}", Value::from(key.as_str()), canonical(value));
            match by_utf16(key, "cases") {
                Ordering::Less => lead += &format!("{entry},"),
                _ => tail += &format!(",{entry}"),
            }
        }
        let hash = Sha256::new_with_prefix(lead + "\"cases\":[");
        Fingerprint { hash, tail: tail + "}", has_cases: false }
    }

    pub fn add_case(&mut self, case: &Value) {
        if std::mem::replace(&mut self.has_cases, true) {
            self.hash.update(",");
        }
        self.hash.update(canonical(case));
    }

    pub fn finish(self) -> String {
        hex(self.hash.chain_update(self.tail))
    }
}

/// The same hash, of any value.
pub(crate) fn digest(value: &Value) -> String {
    hex(Sha256::new_with_prefix(canonical(value)))
}

fn hex(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn case_by_case_gives_the_hash_of_the_whole() {
        let mut suite = json!({ "name": "n", "casewise": { "version": 1 }, "a": 1 });
        let mut fingerprint = Fingerprint::new(suite.as_object().unwrap());
        suite["cases"] = json!([{ "id": "x" }, { "id": "y" }]);
        suite["cases"].as_array().unwrap().iter().for_each(|case| fingerprint.add_case(case));
        assert_eq!(fingerprint.finish(), digest(&suite));
    }
}
