//! The ways in which programs write a value out.

use std::collections::BTreeSet;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::lengths::DISTINCT;

const RFC_3986: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const PYTHON_QUOTE: &AsciiSet = &RFC_3986.remove(b'/');
const JAVASCRIPT: &AsciiSet =
    &RFC_3986.remove(b'!').remove(b'*').remove(b'\'').remove(b'(').remove(b')');

/// The value itself, escaped for JSON once and twice, and percent-encoded.
pub(super) fn escaped(value: &str) -> BTreeSet<String> {
    let json = crate::json::escaped(value);
    let mut forms = BTreeSet::from([
        value.to_owned(),
        crate::json::escaped(&json),
        json.replace('/', "\\/"),
        ascii_only(&json),
        url::form_urlencoded::byte_serialize(value.as_bytes()).collect(),
        json,
    ]);
    let sets = [RFC_3986, PYTHON_QUOTE, JAVASCRIPT, NON_ALPHANUMERIC];
    forms.extend(sets.map(|set| utf8_percent_encode(value, set).to_string()));
    forms
}

/// The value in base64: alone, and inside longer data at each of the three offsets.
pub(crate) fn base64(value: &str) -> BTreeSet<String> {
    let mut forms = BTreeSet::new();
    for engine in [BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD] {
        forms.insert(engine.encode(value));
        for offset in 0..3_usize {
            let encoded = engine.encode(" ".repeat(offset) + value);
            // The characters at both ends also hold bits of the neighbours.
            let own = (offset * 8).div_ceil(6)..(offset + value.len()) * 8 / 6;
            forms.extend(encoded.get(own).map(str::to_owned));
        }
    }
    forms.retain(|form| form.len() >= DISTINCT);
    forms
}

/// As Python's `json.dumps` writes it.
fn ascii_only(text: &str) -> String {
    let escape = |unit| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    text.encode_utf16().map(escape).collect()
}
