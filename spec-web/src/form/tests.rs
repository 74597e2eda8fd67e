//! HTML's semantics, from a control to what is entered in it.

use casewise::{Options, Spec};
use serde_json::{Value, json};

use super::cases::{Cases, columns};
use super::chosen::ChosenForm;
use super::draft;
use crate::page::Page;

/// What is entered in a lone control named `x`: in valid cases, and in invalid ones. An empty
/// field is `-`. `edit` changes the spec's text.
fn entered_with(mut control: Value, edit: impl Fn(String) -> String) -> [Vec<String>; 2] {
    control["name"] = "x".into();
    control["css"] = "#x".into();
    let page = Page::from_json(&json!({ "url": "http://a/", "inputs": [control] }).to_string());
    let page = page.unwrap();
    let form = ChosenForm::new(&page, None).unwrap();
    let spec = edit(draft::draft("form", &form.fields.iter().collect::<Vec<_>>(), &[]));
    let suite = Spec::from_str(&spec).and_then(|spec| spec.generate(&Options::default()));
    let suite = suite.unwrap_or_else(|error| panic!("{error}"));
    let cases = Cases::new(&suite, &columns(&suite, &form.fields).unwrap());
    [true, false].map(|valid| {
        let cases = cases.entered.iter().filter(|each| each.case.is_valid() == valid);
        let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
        let mut texts: Vec<_> =
            cases.map(|each| each.entry.values.get("x").map_or("-".into(), text)).collect();
        texts.sort();
        texts.dedup();
        texts
    })
}

/// Checks that these values are among the valid ones, and that these are all the invalid ones.
#[track_caller]
fn check(control: Value, valid: &str, invalid: &str) {
    let [goods, bads] = entered_with(control, |spec| spec);
    assert!(valid.split(' ').all(|value| goods.iter().any(|good| good == value)), "{goods:?}");
    assert_eq!(bads.join(" "), invalid);
}

#[test]
fn a_step_starts_at_the_minimum_or_else_at_the_value() {
    check(json!({ "type": "number", "min": "1", "max": "10", "step": "2" }), "- 1 9", "-1 11 2");
    check(json!({ "type": "number", "value": "0.5" }), "- 0.5 1.5", "");
    check(json!({ "type": "number", "value": "1", "max": "6", "step": "2" }), "3 5", "7");
    check(json!({ "type": "number", "min": "1e1", "max": "x", "step": "any" }), "10 11", "9");
}

#[test]
fn a_range_has_limits_of_its_own_and_is_never_empty() {
    check(json!({ "type": "range" }), "0 100", "-1 101 50.5");
}

#[test]
fn rare_attributes_are_read_as_the_browser_reads_them() {
    check(json!({ "type": "range", "value": "3", "step": "2" }), "1 99", "-1 101 2");
    let options = json!([{ "value": "a" }, { "value": "" }]);
    check(
        json!({ "type": "select", "required": true, "options": options }),
        "- a",
        "not-an-option",
    );
    check(json!({ "type": "text", "maxLength": 0 }), "-", "a");
    let consonants = json!({ "type": "text", "pattern": "[[a-z]--[aeiou]]{3}" });
    let [valid, invalid] = entered_with(consonants, |spec| spec);
    assert!(valid.contains(&"bbb".into()) && invalid.contains(&"abb".into()));
}

#[test]
fn an_optional_password_gets_a_mismatch_and_a_reset_button_may_be_the_one_to_press() {
    let field = |name: &str| json!({ "type": "password", "name": name, "css": format!("#{name}") });
    let button = |text: &str| json!({ "type": "submit", "text": text, "css": "button" });
    let page = json!({
        "url": "http://a/", "inputs": [field("password1"), field("password2")],
        "buttons": [button("Cancel"), button("Reset password")],
    });
    let page = Page::from_json(&page.to_string()).unwrap();
    let form = ChosenForm::new(&page, None).unwrap();
    assert_eq!(form.submit.unwrap().text, "Reset password");
    let fields: Vec<_> = form.fields.iter().collect();
    assert!(super::omissions::no_limits(&fields).is_some());
    let spec = Spec::from_str(&draft::draft("form", &fields, &[])).unwrap();
    let suite = spec.generate(&Options::default()).unwrap();
    assert!(suite.cases().iter().any(|case| case.id().starts_with("breaks_rule_1")));
    let given = suite.cases().iter().filter_map(|case| case.inputs().get("password1")?.as_str());
    assert!(given.map(str::len).min() > Some(8));
}

#[test]
fn months_and_weeks_are_typed_as_such() {
    let month = json!({ "type": "month", "min": "2031-01", "max": "2031-02", "required": true });
    check(month, "2031-01 2031-02", "- 2030-12 2031-03");
    let week = json!({ "type": "week", "min": "2021-W01", "max": "2021-W05" });
    check(week, "- 2021-W01 2021-W05", "2020-W53 2021-W06");
}

#[test]
fn times_step_by_the_minute_and_may_cross_midnight() {
    check(json!({ "type": "time" }), "00:00 23:59", "");
    check(
        json!({ "type": "time", "min": "09:00", "max": "09:40", "step": "900" }),
        "09:00 09:30",
        "08:45 09:01 09:45",
    );
    check(
        json!({ "type": "time", "min": "22:00", "max": "02:00" }),
        "22:00 02:00",
        "02:01 12:00 21:59",
    );
}

#[test]
fn an_empty_text_is_only_a_fault_where_it_is_required() {
    check(json!({ "type": "text", "minLength": 2, "maxLength": 3 }), "- aa abc", "a aaaa");
    check(json!({ "type": "text", "maxLength": 1, "required": true }), "a", "- aa");
}

#[test]
fn a_fault_that_no_server_could_see_gets_no_test() {
    let listing = |list: &'static str| {
        move |spec: String| spec.replace("\"untested\": [\"\"]", &format!("\"invalid\": {list}"))
    };
    let [_, invalid] =
        entered_with(json!({ "type": "text" }), listing(r#"[5, null, "", "a\nb", "root"]"#));
    assert_eq!(invalid, ["root"]);
    let number = |spec: String| spec.replace("\"multipleOf\": 1", r#""invalid": ["3", "three"]"#);
    let [_, invalid] = entered_with(json!({ "type": "number", "min": "1" }), number);
    assert_eq!(invalid, ["0", "three"]);
}
