//! JSON as JavaScript reads, compares and writes it.
//!
//! MCPeak's fingerprints and the order of its reports depend on this byte for byte.

use std::cmp::Ordering;

use serde_json::{Map, Value};

/// JavaScript has one kind of number, so MCPeak reads and sends `1.0` and `1e3` as integers.
pub(crate) fn drop_zero_fractions(value: &mut Value) {
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    match value {
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|x| x.fract() == 0.0 && x.abs() <= EXACT);
            if let Some(whole) = whole {
                *number = (whole as i64).into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(drop_zero_fractions),
        Value::Object(entries) => entries.values_mut().for_each(drop_zero_fractions),
        _ => {}
    }
}

/// Equality as in JavaScript, where `1` and `1.0` are one number.
pub(crate) fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a == b,
        _ => canonical(a) == canonical(b),
    }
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
}
