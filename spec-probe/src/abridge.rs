//! Cuts a report down to a size that fits an assistant's context, keeping its shape.

use casewise::error::wording::excerpt;
use serde_json::{Map, Value};

const MOST_BYTES: usize = 200_000;
const MOST_TEXT_BYTES: usize = 40_000;

/// If anything is left out, `metadata.truncated` says so. Secrets must be redacted before.
pub(crate) fn abridge(mut report: Value) -> Value {
    let mut is_cut = cut_texts(&mut report);
    if size(&report) > MOST_BYTES {
        shrink(&mut report, MOST_BYTES);
        is_cut = true;
    }
    if is_cut && let Some(Value::Object(metadata)) = report.get_mut("metadata") {
        metadata.insert("truncated".to_owned(), true.into());
    }
    report
}

/// Shortens every long string, and says whether there was one.
fn cut_texts(value: &mut Value) -> bool {
    match value {
        Value::String(text) if text.len() > MOST_TEXT_BYTES => {
            *text = excerpt(text.as_bytes(), MOST_TEXT_BYTES);
            true
        }
        Value::Array(items) => cut_each(items),
        Value::Object(object) => cut_each(object.values_mut()),
        _ => false,
    }
}

fn cut_each<'a>(values: impl IntoIterator<Item = &'a mut Value>) -> bool {
    let mut is_cut = false;
    for value in values {
        is_cut |= cut_texts(value);
    }
    is_cut
}

fn size(value: &Value) -> usize {
    value.to_string().len()
}

fn shrink(value: &mut Value, budget: usize) {
    let whole = size(value);
    match value {
        _ if whole <= budget => {}
        // Escapes make the JSON longer than the text.
        Value::String(text) => {
            *text = excerpt(text.as_bytes(), budget / whole.div_ceil(text.len().max(1)))
        }
        Value::Array(items) => {
            let mut used = 0;
            let fitting = items.iter().take_while(|item| {
                used += size(item) + 1;
                used <= budget
            });
            let kept = fitting.count().max(1);
            items.truncate(kept);
            if let [only] = items.as_mut_slice() {
                shrink(only, budget);
            }
        }
        Value::Object(object) => shrink_object(object, budget),
        _ => {}
    }
}

/// Small values stay whole, and the large ones share what is left.
fn shrink_object(object: &mut Map<String, Value>, budget: usize) {
    const LEAST_ENTRY_BYTES: usize = 32;
    let mut used = 0;
    object.retain(|key, _| {
        used += key.len() + LEAST_ENTRY_BYTES;
        used <= budget
    });
    let mut left = budget.saturating_sub(object.keys().map(|key| key.len() + 4).sum());
    let mut values: Vec<_> = object.values_mut().collect();
    values.sort_by_cached_key(|value| size(value));
    let count = values.len();
    for (done, value) in values.into_iter().enumerate() {
        shrink(value, left / (count - done));
        left = left.saturating_sub(size(value));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_small_report_stays_as_it_is() {
        let report = json!({ "result": "x".repeat(MOST_TEXT_BYTES), "metadata": {} });
        assert_eq!(abridge(report.clone()), report);
    }

    #[test]
    fn every_large_shape_fits_and_is_marked() {
        let wide: Map<_, _> = (0..50_000).map(|at| (format!("key {at}"), json!([at]))).collect();
        for large in [
            json!("名".repeat(100_000)),
            json!(vec![7; 200_000]),
            json!([vec!["\u{1}".repeat(39_000); 9]]),
            json!({ "k".repeat(300_000): 1 }),
            wide.into(),
        ] {
            let report = abridge(json!({ "success": true, "large": large, "metadata": {} }));
            assert!(size(&report) <= MOST_BYTES + 100, "{}", size(&report));
            assert!(report["success"] == true && report["metadata"]["truncated"] == true);
        }
    }

    #[test]
    fn names_outlast_schemas_and_the_items_that_stay_are_whole() {
        let schema = json!({ "description": "x".repeat(1000) });
        let report = json!({ "names": vec!["name"; 1000], "schemas": vec![&schema; 1000] });
        let abridged = abridge(report.clone());
        assert_eq!(abridged["names"], report["names"]);
        let kept = abridged["schemas"].as_array().unwrap();
        assert!(kept.len() > 100 && kept.iter().all(|one| *one == schema));
    }
}
