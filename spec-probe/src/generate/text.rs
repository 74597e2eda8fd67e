//! The text of a generated suite: laid out for review, and stamped with its own hash.

use serde_json::Value;

use crate::suite::digest;

/// How deep values get a line for each entry: down to the keys of a case, or the tools' names.
const OPEN_DEPTH: usize = 3;

pub(super) fn stamped(mut suite: Value) -> String {
    let stamp = digest(&suite);
    if let Some(additions) = suite["casewise"].as_object_mut() {
        additions.shift_insert(1, "generated".into(), stamp.into());
    }
    lay_out("", &suite, 0) + "\n"
}

/// The hash is of the values, so a formatter or new line ends do not count as an edit.
pub(super) fn is_unedited(text: &str) -> bool {
    let Ok(mut suite) = serde_json::from_str::<Value>(text) else { return false };
    let additions = suite.get_mut("casewise").and_then(Value::as_object_mut);
    let stamp = additions.and_then(|additions| additions.shift_remove("generated"));
    stamp.is_some_and(|stamp| stamp == digest(&suite))
}

/// A case's operation takes one line, so that a diff shows an input whole. So does each assertion.
fn lay_out(key: &str, value: &Value, depth: usize) -> String {
    let (open, close, entries): (_, _, Vec<_>) = match value {
        Value::Array(items) => {
            ('[', ']', items.iter().map(|item| lay_out("", item, depth + 1)).collect())
        }
        Value::Object(object) => {
            let entry = |(key, value): (&String, _)| {
                format!("{}: {}", Value::from(key.as_str()), lay_out(key, value, depth + 1))
            };
            ('{', '}', object.iter().map(entry).collect())
        }
        scalar => return scalar.to_string(),
    };
    let has_several_assertions = depth == OPEN_DEPTH && key == "assertions" && entries.len() > 1;
    let is_open = depth < OPEN_DEPTH || has_several_assertions;
    if entries.is_empty() || !is_open {
        return format!("{open}{}{close}", entries.join(", "));
    }
    let indent = "  ".repeat(depth);
    format!("{open}\n{indent}  {}\n{indent}{close}", entries.join(&format!(",\n{indent}  ")))
}
