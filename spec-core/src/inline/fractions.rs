//! Gives a test file's floats some fractions.
//!
//! A spec's step is the finest decimal place of its limits. In a program `0.0` to `100.0` has no
//! such place, and code that rounds would pass on the whole numbers that this gives.

use crate::value::Value;

const LIMITS: [&str; 4] = ["min", "max", "exclusiveMin", "exclusiveMax"];

/// Past this, an `f64` cannot tell tenths apart well.
const LARGEST: f64 = 1e14;

/// Sets a step of 0.1 in each column of floats that has whole limits and no step. `part` is a
/// document, a column, or a column's `values`.
pub(super) fn add_steps(part: &mut Value) {
    let is_float = part.get("type").and_then(Value::as_str) == Some("number");
    let Value::Object(entries) = part else { return };
    if is_float && !entries.iter().any(|(key, _)| key == "values") {
        entries.push(("values".into(), Value::Object(Vec::new())));
    }
    for (key, value) in entries {
        match (key.as_str(), value) {
            ("values", values) if is_float && has_whole_steps(values) => {
                if let Value::Object(keys) = values {
                    keys.push(("step".into(), 0.1.into()));
                }
            }
            ("values" | "items", inner) => add_steps(inner),
            ("columns" | "prefixItems" | "anyOf", Value::Array(fields)) => {
                fields.iter_mut().for_each(add_steps);
            }
            _ => {}
        }
    }
}

fn has_whole_steps(values: &Value) -> bool {
    let ranges = match values.get("ranges") {
        Some(Value::Array(ranges)) => &ranges[..],
        _ => std::slice::from_ref(values),
    };
    let mut limits = ranges.iter().flat_map(|range| LIMITS.map(|key| range.get(key))).flatten();
    let is_whole = |limit: &Value| {
        limit.as_number().is_some_and(|it| it.is_whole() && it.to_f64().abs() < LARGEST)
    };
    let is_listed = values.get("valid").is_some() && values.get("ranges").is_none();
    !is_listed
        && ["step", "multipleOf", "formula", "anyOf"].iter().all(|key| values.get(key).is_none())
        && limits.all(is_whole)
}
