//! Keeps the JSON Schema's keys and words in step with the reader's.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::spec::Spec;

/// Far from every key and word, so that the reader's hint lists them all.
const NONSENSE: &str = "qqqqqqqqqqqq";

type Words = BTreeSet<String>;

/// The keys of an object in the schema, or the strings of a list.
fn in_schema(pointer: &str) -> Words {
    let schema: Value = serde_json::from_str(Spec::json_schema()).unwrap();
    match schema.pointer(pointer) {
        Some(Value::Object(keys)) => keys.keys().cloned().collect(),
        Some(Value::Array(words)) => words.iter().map(|w| w.as_str().unwrap().into()).collect(),
        _ => panic!("the schema has no {pointer}"),
    }
}

/// What the reader would accept in place of the `?` in these top-level entries.
fn in_reader(entries: &str) -> Words {
    let text = format!("{{{entries}}}").replace('?', &format!("\"{NONSENSE}\""));
    let error = Spec::from_str(&text).unwrap_err();
    let refusal = error.diagnostics().iter().find(|found| found.message().contains(NONSENSE));
    let hint = refusal.unwrap_or_else(|| panic!("{text} gave {error}")).hint();
    hint.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

#[test]
fn the_long_lists_of_keys_agree() {
    let top: Words = super::KEYS.iter().map(|&key| key.into()).collect();
    assert_eq!(in_schema("/properties"), top);
    let values: Words = super::forms::keys().map(Into::into).collect();
    assert_eq!(in_schema("/definitions/values/properties"), values);
    assert_eq!(in_schema("/definitions/field/else/properties/values/propertyNames/enum"), values);
}

#[test]
fn every_other_key_and_word_agrees() {
    let top = [
        ("negatives/enum", r#""negatives": ?"#),
        ("effort/enum", r#""effort": ?"#),
        ("dialect/enum", r#""dialect": ?"#),
    ];
    let defined = [
        ("field/properties", r#""columns": [{?: 1}]"#),
        ("field/else/propertyNames/enum", r#""columns": [{?: 1}]"#),
        ("field/properties/valueType/enum", r#""columns": [{"valueType": ?}]"#),
        ("field/properties/negatives/enum", r#""columns": [{"negatives": ?}]"#),
        ("type/enum", r#""columns": [{"type": ?}]"#),
        ("values/properties/format/enum", r#""columns": [{"values": {"format": ?}}]"#),
        ("range/properties", r#""columns": [{"values": {"ranges": [{?: 1}]}}]"#),
        ("rule/properties", r#""rules": [{?: 1}]"#),
        ("outcome/properties", r#""outcomes": [{?: 1}]"#),
        ("relative/properties", r#""outcomes": [{"tolerance": {?: 1}}]"#),
        ("known/properties", r#""known": [{?: 1}]"#),
        ("group/properties", r#""groups": [{?: 1}]"#),
        ("targets/properties", r#""targets": {?: 1}"#),
        ("target/properties", r#""targets": {"jest": {?: 1}}"#),
        ("target/properties/arguments/enum", r#""targets": {"jest": {"arguments": ?}}"#),
        ("target/properties/rejects/anyOf/0/enum", r#""targets": {"jest": {"rejects": ?}}"#),
        ("http/properties", r#""targets": {"pytest": {"http": {?: 1}}}"#),
        (
            "http/properties/method/anyOf/0/enum",
            r#""targets": {"pytest": {"http": {"method": ?}}}"#,
        ),
        ("encoding/properties", r#""targets": {"pytest": {"http": {"encodings": {"a": {?: 1}}}}}"#),
        ("part/properties", r#""targets": {"pytest": {"http": {"parts": {"a": {?: 1}}}}}"#),
        ("errorField/properties", r#""targets": {"jest": {"rejects": {?: 1}}}"#),
    ];
    for (section, places) in [("properties", &top[..]), ("definitions", &defined[..])] {
        for (pointer, entries) in places {
            let pointer = format!("/{section}/{pointer}");
            assert_eq!(in_schema(&pointer), in_reader(entries), "at {pointer}");
        }
    }
}
