//! Adds the invalid values that no form gives by itself: null, another type, an unlisted value.

use rust_decimal::Decimal;

use super::columns::{Draft, Place, Translator};
use super::tree::{Id, Types};
use crate::spec::Kind;
use crate::value::Value;

impl Translator<'_> {
    pub fn add_negatives(&self, draft: &mut Draft, ids: &[Id], place: &Place) {
        let tree = self.tree;
        let types = ids.iter().fold(Types::ALL, |all, &id| all & tree.types(id));
        let is_object = draft.get("columns").is_some();
        let is_null_valid = tree.accepts_all(ids, &Value::Null);
        let is_null_disputed =
            ids.iter().any(|&id| tree.any_beside(id, &|schema| schema.is_null_disputed));
        // A schema without a type seldom means to allow null, and text cannot say it.
        let tests_null = !(place.is_text
            || is_null_disputed
            || types == Types::NONE
            || (is_null_valid && types == Types::ALL));
        let mut untested = Vec::new();
        if is_null_valid || tests_null {
            draft.key("nullable", Value::Bool(is_null_valid));
            draft.has_values |= is_null_valid && tests_null;
            untested.extend((!tests_null && draft.has_values).then_some(Value::Null));
        }
        if place.is_text && types.meets(Types::of(Kind::Array)) {
            untested.push(Value::Array(Vec::new()));
        }
        if !untested.is_empty() {
            draft.value("untested", Value::Array(untested));
        }
        if place.is_text && draft.get("anyOf").is_some() && types.meets(Types::of(Kind::String)) {
            // What is too large for the number may be fine as the string that it travels as.
            return draft.key("negatives", Value::text("none"));
        }

        let is_invalid = |value: &Value| !tree.accepts_all(ids, value);
        let listed = draft.get("valid").and_then(|list| list.to_value().ok());
        let mut invalid =
            if let Some(Value::Array(listed)) = listed { unlisted(&listed) } else { Vec::new() };
        if types & (Types::INTEGER | Types::FRACTION) == Types::INTEGER
            && draft.get("valid").is_none()
        {
            let near = ["min", "exclusiveMin", "max", "exclusiveMax"].iter().enumerate().find_map(
                |(at, key)| {
                    let bound = draft.get(key)?.to_value().ok()?.as_number()?.decimal();
                    Some(bound + Decimal::new(if at < 2 { 5 } else { -5 }, 1))
                        .filter(|near| near.abs() < 1_000_000_000.into())
                },
            );
            invalid.push(Value::number(near.unwrap_or(Decimal::new(15, 1))));
        }
        if !(place.is_text
            && (is_object || types.meets(Types::of(Kind::String) | Types::of(Kind::Array))))
        {
            invalid.extend(
                other_types(types).into_iter().find(|value| !types.meets(Types::of_value(value))),
            );
        }
        invalid.retain(is_invalid);
        if !invalid.is_empty() {
            draft.value("invalid", Value::Array(invalid));
        }
    }
}

/// Values of each type that lax parsers do not turn into another. A string is wrong for most.
fn other_types(types: Types) -> [Value; 5] {
    let noun = [
        (Kind::Number, "a number"),
        (Kind::Boolean, "a boolean"),
        (Kind::Array, "an array"),
        (Kind::Object, "an object"),
    ];
    let noun = noun.into_iter().find(|&(kind, _)| types.meets(Types::of(kind)));
    [
        Value::text(noun.map_or("unexpected".into(), |(_, noun)| format!("not {noun}"))),
        Value::object([("not", Value::text("a string"))]),
        Value::Array(vec![Value::Array(Vec::new())]),
        Value::number(7),
        Value::Bool(true),
    ]
}

/// Values like the listed ones, that may not be among them.
fn unlisted(listed: &[Value]) -> Vec<Value> {
    let numbers = || listed.iter().filter_map(Value::as_number).map(|number| number.decimal());
    let one = Decimal::ONE;
    let beyond = [
        numbers().min().and_then(|min| min.checked_sub(one)),
        numbers().max().and_then(|max| max.checked_add(one)),
    ];
    let text = listed.iter().any(|value| value.as_str().is_some()).then(|| Value::text("unlisted"));
    let opposite = listed.iter().filter_map(Value::as_bool).map(|truth| Value::Bool(!truth));
    beyond.into_iter().flatten().map(Value::number).chain(text).chain(opposite).collect()
}
