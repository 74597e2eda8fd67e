//! Adds the invalid values that no form gives by itself: null, another type, an unlisted value.

use rust_decimal::Decimal;

use super::draft::Draft;
use super::translator::{Place, Purpose, Translator};
use super::tree::{Id, Types};
use crate::model::Kind;
use crate::value::Value;

impl Translator<'_> {
    pub fn add_negatives(&self, draft: &mut Draft, ids: &[Id], place: &Place) {
        let types = ids.iter().fold(Types::ALL, |all, &id| all & self.tree.types(id));
        let mut untested = Vec::from_iter(self.settle_null(draft, ids, types, place));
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

        let listed = draft.listed();
        let mut invalid = match &listed {
            Some(listed) => unlisted(listed),
            _ if types & Types::of(Kind::Number) == Types::INTEGER => vec![fraction(draft)],
            _ => Vec::new(),
        };
        invalid.append(&mut draft.near_misses);
        let takes_any_text = draft.kind == Some(Kind::Object)
            || types.meets(Types::of(Kind::String) | Types::of(Kind::Array));
        if !(place.is_text && takes_any_text) {
            invalid.extend(
                other_types(types).into_iter().find(|value| !types.meets(Types::of_value(value))),
            );
        }
        invalid.retain(|value| {
            !self.tree.accepts_all(ids, value) && !listed.iter().flatten().any(|it| it == value)
        });
        if !invalid.is_empty() {
            draft.value("invalid", Value::Array(invalid));
        }
    }

    /// For a part that has its tests elsewhere, one invalid value shows that it is checked here too.
    pub fn add_one_negative(&self, draft: &mut Draft, ids: &[Id], place: &Place) {
        self.add_negatives(draft, ids, place);
        let is_judging = place.purpose == Purpose::Judge;
        let last = match draft.remove("invalid").and_then(|node| node.to_value().ok()) {
            Some(Value::Array(mut invalid)) if !is_judging => invalid.pop(),
            _ => None,
        };
        if (is_judging || last.is_some()) && draft.get_value("nullable") == Some(Value::Bool(false))
        {
            draft.remove("nullable");
        }
        if let Some(last) = last {
            draft.value("invalid", Value::Array(vec![last]));
        }
    }

    /// Says whether null is valid, and gives it back if it is valid but not to be tested.
    fn settle_null(
        &self,
        draft: &mut Draft,
        ids: &[Id],
        types: Types,
        place: &Place,
    ) -> Option<Value> {
        let tree = self.tree;
        let is_valid = tree.accepts_all(ids, &Value::Null);
        let is_disputed = ids.iter().any(|&id| tree.is_null_disputed(id));
        // A schema without a type seldom means to allow null, and text cannot say it.
        let is_tested = !(place.is_text
            || is_disputed
            || types == Types::NONE
            || (is_valid && types == Types::ALL));
        if is_valid || is_tested {
            draft.key("nullable", Value::Bool(is_valid));
        }
        draft.has_values |= is_valid && (is_tested || place.purpose == Purpose::Judge);
        (is_valid && !is_tested && draft.has_values).then_some(Value::Null)
    }
}

/// A number that is not whole, half a step inside a bound where that is easy to read.
fn fraction(draft: &Draft) -> Value {
    let half = Decimal::new(5, 1);
    let bounds = [("min", half), ("exclusiveMin", half), ("max", -half), ("exclusiveMax", -half)];
    let near = bounds.into_iter().find_map(|(key, inwards)| {
        let near = draft.get_value(key)?.as_number()?.decimal()?.checked_add(inwards)?;
        (near.abs() < 1_000_000_000.into()).then_some(near)
    });
    Value::number(near.unwrap_or(Decimal::ONE + half))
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
    let numbers =
        || listed.iter().filter_map(Value::as_number).filter_map(|number| number.decimal());
    let one = Decimal::ONE;
    let beyond = [
        numbers().min().and_then(|min| min.checked_sub(one)),
        numbers().max().and_then(|max| max.checked_add(one)),
    ];
    let text = listed.iter().any(|value| value.as_str().is_some()).then(|| Value::text("unlisted"));
    let opposite = listed.iter().filter_map(Value::as_bool).map(|truth| Value::Bool(!truth));
    beyond.into_iter().flatten().map(Value::number).chain(text).chain(opposite).collect()
}
