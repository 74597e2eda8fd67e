//! The approval fingerprint: SHA-256 of JSON as JavaScript writes it, with its keys sorted.

use std::cmp::Ordering;

use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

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

/// Compact JSON with sorted keys, and numbers as `JSON.stringify` writes them.
pub(crate) fn canonical(value: &Value) -> String {
    let mut text = String::new();
    write(value, &mut text);
    text
}

fn write(value: &Value, text: &mut String) {
    match value {
        Value::Number(number) => {
            *text += ryu_js::Buffer::new().format(number.as_f64().unwrap_or_default());
        }
        Value::Array(items) => {
            text.push('[');
            for (index, item) in items.iter().enumerate() {
                *text += if index == 0 { "" } else { "," };
                write(item, text);
            }
            text.push(']');
        }
        Value::Object(entries) => {
            text.push('{');
            for (index, (key, value)) in sorted(entries).into_iter().enumerate() {
                *text += if index == 0 { "" } else { "," };
                write_string(key, text);
                text.push(':');
                write(value, text);
            }
            text.push('}');
        }
        Value::String(string) => write_string(string, text),
        Value::Null | Value::Bool(_) => *text += &value.to_string(),
    }
}

fn write_string(string: &str, text: &mut String) {
    *text += &serde_json::to_string(string).unwrap_or_default();
}

/// An object's entries in JavaScript's order of strings.
pub(crate) fn sorted(object: &Map<String, Value>) -> Vec<(&String, &Value)> {
    let mut entries: Vec<_> = object.iter().collect();
    entries.sort_by(|a, b| by_utf16(a.0, b.0));
    entries
}

pub(crate) fn by_utf16(a: &str, b: &str) -> Ordering {
    a.encode_utf16().cmp(b.encode_utf16())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn numbers_and_key_order_are_those_of_javascript() {
        let value =
            json!({ "～": [1e21, 1e-7, -0.0, 100.0, 9007199254740993u64], "😀": "\u{1}\u{7f}" });
        let expected = "{\"😀\":\"\\u0001\u{7f}\",\"～\":[1e+21,1e-7,0,100,9007199254740992]}";
        assert_eq!(canonical(&value), expected);
    }

    #[test]
    fn case_by_case_gives_the_hash_of_the_whole() {
        let mut suite = json!({ "name": "n", "casewise": { "version": 1 }, "a": 1 });
        let mut fingerprint = Fingerprint::new(suite.as_object().unwrap());
        suite["cases"] = json!([{ "id": "x" }, { "id": "y" }]);
        suite["cases"].as_array().unwrap().iter().for_each(|case| fingerprint.add_case(case));
        assert_eq!(fingerprint.finish(), digest(&suite));
    }
}
