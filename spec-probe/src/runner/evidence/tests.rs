//! Tools that are right to refuse, and tools that are not, on the cases that the core makes.

use serde_json::{Value, json};

use super::blame::weigh;
use super::history::{Entry, ToolHistory};
use super::settlement::describe;

/// The distinct faults that are found in a tool which answers like `refuse`.
fn faults(properties: &Value, refuse: impl Fn(&Value) -> Option<String>) -> Vec<String> {
    let keys = properties.as_object().unwrap().iter();
    let required: Vec<_> =
        keys.filter(|(_, it)| it["title"] != "optional").map(|it| it.0).collect();
    let schema = json!({ "type": "object", "properties": properties, "required": required });
    let suite = casewise::Spec::from_str(&schema.to_string()).unwrap();
    let suite = suite.generate(&casewise::Options::default()).unwrap();
    let valid = suite.cases().iter().filter(|case| case.is_valid());
    let inputs: Vec<Value> =
        valid.map(|case| serde_json::from_str(&case.inputs().to_string()).unwrap()).collect();
    let entry = |input| Entry { input: Value::as_object(input).unwrap(), error: refuse(input) };
    let entries: Vec<_> = inputs.iter().map(entry).collect();
    let history = ToolHistory::new(&entries, &schema);
    let mut found: Vec<_> = weigh(&history).iter().flatten().map(describe).collect();
    found.sort();
    found.dedup();
    found.iter().map(|message| message.split(" is refused").next().unwrap().into()).collect()
}

fn say(is_refused: bool, why: impl Into<String>) -> Option<String> {
    is_refused.then(|| why.into())
}

fn number(input: &Value, key: &str) -> i64 {
    input[key].as_i64().unwrap()
}

fn no(is_refused: bool) -> Option<String> {
    say(is_refused, "no")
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
        "marks": { "type": "array", "items": range(1, 9), "minItems": 1, "maxItems": 6 },
        "count": { "type": "integer", "exclusiveMinimum": 0, "exclusiveMaximum": 50 },
    });
    let marks = |it: &Value| it["marks"].as_array().unwrap().clone();
    let length = |it: &Value| it["name"].as_str().unwrap().len();
    assert_eq!(faults(&tool, |it| no(length(it) == 20)), ["`name` at its maxLength"]);
    assert_eq!(faults(&tool, |it| no(marks(it).len() == 6)), ["`marks` at its maxItems"]);
    let found = faults(&tool, |it| say(marks(it).contains(&9.into()), "too high"));
    assert_eq!(found[0], "`marks[]` at its minimum or `marks[]` at its maximum");
    assert!(found.iter().all(|it| it.contains("`marks[]` at its maximum")), "{found:?}");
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
fn a_member_of_an_enum_is_named_however_its_number_is_written() {
    let tool = json!({ "zoom": { "enum": [0.5, 1.0, 2.0] } });
    assert_eq!(faults(&tool, |it| no(it["zoom"] == 2.0)), ["`zoom` 2"]);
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
    assert_eq!(faults(&json!({ "by": { "enum": ["all", "name"] } }), |_| no(true)), NONE);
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
fn a_limit_that_only_a_rule_forbids_is_no_fault() {
    let span = json!({ "low": range(0, 60), "high": range(0, 60) });
    assert_eq!(faults(&span, |it| no(number(it, "low") >= number(it, "high"))), NONE);
    let sum = |it: &Value| number(it, "low") + number(it, "high");
    assert_eq!(faults(&span, |it| say(sum(it) >= 60, format!("{} is over 59", sum(it)))), NONE);
    let strict = |it: &Value| say(number(it, "low") > number(it, "high"), "MCP error -32602: no");
    assert_eq!(faults(&span, strict), NONE);
}

#[test]
fn an_order_hides_no_limit_that_is_refused_in_the_same_words() {
    let tool = json!({ "low": range(0, 60), "high": range(0, 60) });
    let refuse = |it: &Value| no(number(it, "low") > number(it, "high") || it["high"] == 60);
    assert!(faults(&tool, refuse).contains(&"`high` at its maximum".to_owned()));
}

#[test]
fn a_number_that_stands_for_a_thing_need_not_exist() {
    let ticket = json!({ "ticketId": range(0, 500) });
    assert_eq!(faults(&ticket, |it| say(it["ticketId"] == 0, "404")), NONE);
    let seat = json!({ "seat": range(0, 500) });
    assert_eq!(
        faults(&seat, |it| no(number(it, "seat") > 400)),
        ["`seat` at its maximum", "`seat` within its limits"]
    );
}

#[test]
fn an_optional_key_that_is_always_needed_is_found() {
    let optional = json!({ "type": "string", "title": "optional" });
    let tool = json!({ "id": optional, "name": optional });
    assert_eq!(faults(&tool, |it| no(it["name"].is_null())), ["input without `name`"]);
    assert_eq!(faults(&tool, |it| no(it["name"].is_null() && it["id"].is_null())), NONE);
    let by_unknown_id = |it: &Value| say(!it["id"].is_null(), "404").or(no(it["name"].is_null()));
    assert_eq!(faults(&tool, by_unknown_id), NONE);
}

#[test]
fn two_pairs_do_not_hide_each_other() {
    let tool = json!({ "x": { "enum": [1, 2, 3] }, "y": { "enum": [4, 5, 6] } });
    let refuse = |it: &Value| no([(1, 5), (3, 6)].contains(&(number(it, "x"), number(it, "y"))));
    assert_eq!(faults(&tool, refuse), ["`x` 1 with `y` 5", "`x` 3 with `y` 6"]);
    let side = json!({ "enum": ["left", "right"] });
    assert_eq!(faults(&json!({ "a": side, "b": side }), |it| no(it["a"] == it["b"])), NONE);
}

#[test]
fn limits_that_share_an_array_share_the_blame() {
    let row = json!({ "type": "object", "properties": { "n": range(1, 10) }, "required": ["n"] });
    let tool = json!({ "rows": { "type": "array", "items": row, "minItems": 1 } });
    let refuse = |it: &Value| no(it["rows"].as_array().unwrap().iter().any(|row| row["n"] == 10));
    assert_eq!(faults(&tool, refuse), ["`rows[].n` at its minimum or `rows[].n` at its maximum"]);
}

#[test]
fn a_value_is_not_blamed_for_an_error_that_names_a_key_which_is_left_out() {
    let text = json!({ "type": "string" });
    let schema =
        json!({ "properties": { "rows": text, "file": text, "mode": { "enum": [1, 2] } } });
    let inputs = [json!({ "rows": "a", "mode": 1 }), json!({ "file": "b" }), json!({ "mode": 2 })];
    for (error, count) in [("`rows` is missing", 0), ("mode needs rows", 1), ("no", 1)] {
        let entries = inputs.iter().map(|input| Entry {
            input: input.as_object().unwrap(),
            error: say(input["mode"] == 2, error),
        });
        let history = ToolHistory::new(&entries.collect::<Vec<_>>(), &schema);
        assert_eq!(weigh(&history).iter().flatten().count(), count, "{error}");
    }
}
