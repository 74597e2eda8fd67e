//! Gives a test file's floats some fractions.
//!
//! A spec's step is the finest decimal place of its limits. In a program `0.0` to `100.0` has no
//! such place, and code that rounds would pass on the whole numbers that this gives.

use crate::value::Value;

const LIMITS: [&str; 4] = ["min", "max", "exclusiveMin", "exclusiveMax"];

/// Past this, an `f64` cannot tell tenths apart well.
const LARGEST: f64 = 1e14;

/// Gives fractions to each column of floats that has whole limits and no step. `part` is a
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
                if let (Some(entry), Value::Object(keys)) = (fractions(values), values) {
                    keys.push(entry);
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

fn limits(values: &Value) -> impl Iterator<Item = &Value> {
    ranges(values).iter().flat_map(|range| LIMITS.map(|key| range.get(key))).flatten()
}

fn ranges(values: &Value) -> &[Value] {
    match values.get("ranges") {
        Some(Value::Array(ranges)) => ranges,
        _ => std::slice::from_ref(values),
    }
}

fn has_whole_steps(values: &Value) -> bool {
    let is_listed = values.get("valid").is_some() && values.get("ranges").is_none();
    !is_listed
        && ["step", "multipleOf", "formula", "anyOf"].iter().all(|key| values.get(key).is_none())
        && limits(values).all(|limit| limit.as_number().is_some_and(|it| it.is_whole()))
}

/// The key that gives such a column fractions: a step, or else a few values near zero.
fn fractions(values: &Value) -> Option<(String, Value)> {
    if limits(values).filter_map(Value::as_f64).all(|limit| limit.abs() < LARGEST) {
        return Some(("step".into(), 0.1.into()));
    }
    let mut also = Vec::new();
    for range in ranges(values) {
        let limit = |keys: [&str; 2]| keys.iter().find_map(|key| range.get(key)?.as_f64());
        let low = limit(["min", "exclusiveMin"]).unwrap_or(f64::MIN);
        let high = limit(["max", "exclusiveMax"]).unwrap_or(f64::MAX);
        let near = [0.5, 2.75, -0.5, -2.75].map(|offset| 0_f64.max(low).min(high) + offset);
        let is_inside = |it: &f64| low < *it && *it < high && it.abs() < LARGEST;
        also.extend(near.into_iter().filter(is_inside).map(Value::from));
    }
    let is_wanted = !also.is_empty() && values.get("also").is_none();
    is_wanted.then(|| ("also".into(), also.into()))
}
