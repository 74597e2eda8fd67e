//! Keeps what the server was given as a secret out of a suite, which gets committed.

use serde_json::Value;

use crate::connection::Secrets;

pub(super) fn reveals(value: &Value, secrets: &Secrets) -> bool {
    let text = value.to_string();
    secrets.redact(&text) != text
}

/// A default that is a secret would be the ordinary value of nearly every case.
pub(super) fn drop_defaults(schema: &mut Value, secrets: &Secrets) {
    match schema {
        Value::Object(entries) => {
            entries.retain(|key, value| {
                !matches!(key.as_str(), "default" | "examples") || !reveals(value, secrets)
            });
            entries.values_mut().for_each(|value| drop_defaults(value, secrets));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| drop_defaults(item, secrets)),
        _ => {}
    }
}
