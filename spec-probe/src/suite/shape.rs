//! The small schema language of `bodyMatchesSchema` and `structuredContentMatchesSchema`.
//!
//! It is MCPeak's, with keywords and codes of its own, so no JSON Schema library can stand in.

use casewise::error::suggest;
use serde_json::{Map, Value};

use super::mistakes::{Mistakes, Place};

pub(crate) const TYPES: [&str; 7] =
    ["object", "array", "string", "number", "integer", "boolean", "null"];

/// Each keyword, and the types that it needs one of.
const KEYWORDS: [(&str, &[&str]); 13] = [
    ("type", &[]),
    ("const", &[]),
    ("enum", &[]),
    ("required", &["object"]),
    ("properties", &["object"]),
    ("additionalProperties", &["object"]),
    ("items", &["array"]),
    ("minItems", &["array"]),
    ("minLength", &["string"]),
    ("maxLength", &["string"]),
    ("stringContains", &["string"]),
    ("minimum", &["number", "integer"]),
    ("maximum", &["number", "integer"]),
];

#[derive(Default)]
pub(crate) struct Shape {
    /// As written, where a report repeats it.
    pub source: Value,
    pub kind: Option<String>,
    pub constant: Option<Value>,
    pub choices: Option<Vec<Value>>,
    pub required: Vec<String>,
    pub properties: Vec<(String, Shape)>,
    pub others: Others,
    pub items: Option<Box<Shape>>,
    pub min_items: Option<u64>,
    pub min_length: Option<u64>,
    pub max_length: Option<u64>,
    pub contains: Option<String>,
    pub minimum: Option<Value>,
    pub maximum: Option<Value>,
}

/// What `additionalProperties` says.
#[derive(Default)]
pub(crate) enum Others {
    #[default]
    Allowed,
    Forbidden,
    Like(Box<Shape>),
}

impl Shape {
    pub(super) fn read(
        value: Option<&Value>,
        place: &Place,
        mistakes: &mut Mistakes,
    ) -> Option<Shape> {
        let object = mistakes.object(value, place)?;
        refuse_empty(object.is_empty(), place, mistakes);
        let mut shape = Shape::default();
        for (keyword, value) in object {
            let place = place.key(keyword);
            check_keyword(keyword, object, &place, mistakes);
            shape.set(keyword, value, &place, mistakes);
        }
        Some(shape)
    }

    fn set(&mut self, keyword: &str, value: &Value, place: &Place, mistakes: &mut Mistakes) {
        let given = Some(value);
        let mut count = || mistakes.typed(given, place, "a whole number, from 0", Value::as_u64);
        let number = |value: &Value| value.is_number().then(|| value.clone());
        match keyword {
            "minItems" => self.min_items = count(),
            "minLength" => self.min_length = count(),
            "maxLength" => self.max_length = count(),
            "minimum" => self.minimum = mistakes.typed(given, place, "a number", number),
            "maximum" => self.maximum = mistakes.typed(given, place, "a number", number),
            "type" => self.kind = mistakes.word(given, place, &TYPES).map(str::to_owned),
            "const" => self.constant = Some(value.clone()),
            "stringContains" => self.contains = mistakes.text(given, place),
            "items" => self.items = Shape::read(given, place, mistakes).map(Box::new),
            "enum" => {
                let Some(choices) = mistakes.list(given, place) else { return };
                refuse_empty(choices.is_empty(), place, mistakes);
                self.choices = Some(choices.to_vec());
            }
            "required" => {
                let Some(keys) = mistakes.list(given, place) else { return };
                refuse_empty(keys.is_empty(), place, mistakes);
                for (index, key) in keys.iter().enumerate() {
                    self.required.extend(mistakes.text(Some(key), &place.index(index)));
                }
            }
            "properties" => {
                let Some(properties) = mistakes.object(given, place) else { return };
                refuse_empty(properties.is_empty(), place, mistakes);
                for (key, value) in properties {
                    let shape = Shape::read(Some(value), &place.key(key), mistakes);
                    self.properties.extend(shape.map(|shape| (key.clone(), shape)));
                }
            }
            "additionalProperties" => {
                self.others = match value {
                    Value::Bool(true) => Others::Allowed,
                    Value::Bool(false) => Others::Forbidden,
                    _ => {
                        Others::Like(Shape::read(given, place, mistakes).unwrap_or_default().into())
                    }
                };
            }
            _ => {}
        }
    }
}

/// Whether the value is of one of the [`TYPES`].
pub(crate) fn has_type(value: &Value, name: &str) -> bool {
    match name {
        "object" => value.is_object(),
        "array" => value.is_array(),
        "string" => value.is_string(),
        "number" => value.is_number(),
        "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        "boolean" => value.is_boolean(),
        _ => value.is_null(),
    }
}

fn check_keyword(
    keyword: &str,
    schema: &Map<String, Value>,
    place: &Place,
    mistakes: &mut Mistakes,
) {
    let kind = schema.get("type").and_then(Value::as_str).unwrap_or_default();
    match KEYWORDS.iter().find(|(known, _)| *known == keyword) {
        None => {
            let hint = suggest(keyword, KEYWORDS.map(|(known, _)| known));
            mistakes.add("UNSUPPORTED_SCHEMA_KEYWORD", place, "is not supported here", &hint);
        }
        Some((_, types @ [first, ..])) if !types.contains(&kind) => {
            let message = format!("needs the type {}", types.join(" or "));
            let hint = format!("put \"type\": \"{first}\" beside it");
            mistakes.add("SCHEMA_KEYWORD_REQUIRES_TYPE", place, &message, &hint);
        }
        Some(_) => {}
    }
}

fn refuse_empty(is_empty: bool, place: &Place, mistakes: &mut Mistakes) {
    if is_empty {
        mistakes.add("INVALID_VALUE", place, "is empty", "fill it, or remove it");
    }
}
