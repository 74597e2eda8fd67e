//! Tools that are right to refuse, and tools that are not, on the cases that the core makes.

use serde_json::{Value, json};

use super::trials::{Trial, weigh};
use super::{Refusal, describe, parts};

/// The distinct faults that are found in a tool which answers like `refuse`.
fn faults(properties: &Value, refuse: impl Fn(&Value) -> Option<String>) -> Vec<String> {
    let required: Vec<_> = properties.as_object().unwrap().keys().collect();
    let schema = json!({ "type": "object", "properties": properties, "required": required });
    let suite = casewise::Spec::from_str(&schema.to_string()).unwrap();
    let suite = suite.generate(&casewise::Options::default()).unwrap();
    let valid = suite.cases().iter().filter(|case| case.is_valid());
    let inputs: Vec<Value> =
        valid.map(|case| serde_json::from_str(&case.inputs().to_string()).unwrap()).collect();
    let refusal = |text: String| Refusal { blames_parameters: text.contains("-32602"), text };
    let refusals: Vec<_> = inputs.iter().map(|input| refuse(input).map(refusal)).collect();
    let trials: Vec<_> = inputs
        .iter()
        .zip(&refusals)
        .map(|(input, refusal)| Trial {
            parts: parts::of(input.as_object().unwrap(), &schema),
            refusal: refusal.as_ref(),
        })
        .collect();
    let mut found: Vec<_> =
        weigh(&trials).into_iter().flatten().map(|fault| describe(&fault).message).collect();
    found.sort();
    found.dedup();
    found.iter().map(|message| message.split(" is refused").next().unwrap().into()).collect()
}

fn no(is_refused: bool) -> Option<String> {
    is_refused.then(|| "no".into())
}

fn range(minimum: i64, maximum: i64) -> Value {
    json!({ "type": "integer", "minimum": minimum, "maximum": maximum })
}

const NONE: [&str; 0] = [];

#[test]
fn a_refused_limit_is_found_beside_text_that_is_rightly_refused() {
    let tool = json!({ "query": { "type": "string" }, "size": range(1, 100) });
    let refuse = |it: &Value| no(it["query"] == "" || it["size"] == 100 || it["size"] == 1);
    assert_eq!(faults(&tool, refuse), ["`size` at its maximum", "`size` at its minimum"]);
    assert_eq!(faults(&tool, |it| no(it["query"] == "")), NONE);
}

#[test]
fn limits_of_lengths_sizes_items_and_open_ranges_are_found() {
    let tool = json!({
        "name": { "type": "string", "minLength": 2, "maxLength": 20 },
        "ids": { "type": "array", "items": range(1, 9), "minItems": 1, "maxItems": 6 },
        "count": { "type": "integer", "exclusiveMinimum": 0, "exclusiveMaximum": 50 },
    });
    let ids = |it: &Value| it["ids"].as_array().unwrap().clone();
    let either = "`ids[]` at its minimum or `ids[]` at its maximum";
    let length = |it: &Value| it["name"].as_str().unwrap().len();
    assert_eq!(faults(&tool, |it| no(length(it) == 20)), ["`name` at its maxLength"]);
    assert_eq!(faults(&tool, |it| no(ids(it).len() == 6)), ["`ids` at its maxItems"]);
    assert_eq!(faults(&tool, |it| no(ids(it).contains(&9.into()))), [either]);
    assert_eq!(faults(&tool, |it| no(it["count"] == 49)), ["`count` at its exclusiveMaximum"]);
}

#[test]
fn a_named_value_and_a_lone_pair_are_found() {
    let tool = json!({
        "format": { "enum": ["csv", "pdf", "xml"] }, "zip": { "type": "boolean" }, "size": range(1, 9),
    });
    assert_eq!(faults(&tool, |it| no(it["format"] == "xml")), ["`format` \"xml\""]);
    let pair = |it: &Value| no(it["format"] == "pdf" && it["zip"] == true);
    assert_eq!(faults(&tool, pair), ["`format` \"pdf\" with `zip` true"]);
}

#[test]
fn ids_pages_and_names_that_do_not_exist_are_no_fault() {
    let page = json!({ "page": range(1, 100) });
    assert_eq!(faults(&page, |it| no(it["page"].as_i64() > Some(3))), NONE);
    let city = json!({ "city": { "type": "string", "minLength": 1, "examples": ["Seoul"] } });
    assert_eq!(faults(&city, |it| no(it["city"] != "Seoul")), NONE);
    let code =
        json!({ "code": { "type": "string", "minLength": 3, "maxLength": 3, "default": "USD" } });
    assert_eq!(faults(&code, |it| no(it["code"] != "USD")), NONE);
    let lookup = json!({ "by": { "enum": ["all", "name"] }, "name": { "type": "string" } });
    assert_eq!(faults(&lookup, |it| (it["by"] == "name").then(|| "Not found".into())), NONE);
    assert_eq!(faults(&lookup, |_| no(true)), NONE);
}

#[test]
fn a_rule_between_parameters_is_no_fault() {
    let span = json!({ "start": range(0, 100), "end": range(0, 100), "x": { "type": "boolean" } });
    assert_eq!(faults(&span, |it| no(it["start"].as_i64() > it["end"].as_i64())), NONE);
    let unit = json!({ "enum": ["m", "ft", "yd"] });
    let convert = json!({ "from": unit, "to": unit });
    assert_eq!(faults(&convert, |it| no(it["from"] == it["to"])), NONE);
}

#[test]
fn invalid_params_is_a_fault_unless_made_up_text_can_be_meant() {
    let refuse = |_: &Value| Some("MCP error -32602: no".into());
    assert_eq!(faults(&json!({ "n": { "type": "number" } }), refuse).len(), 1);
    assert_eq!(faults(&json!({ "zone": { "type": "string" } }), refuse), NONE);
}
