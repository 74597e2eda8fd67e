//! The data that cases hold: JSON values with exact numbers.

pub(crate) mod arithmetic;
mod convert;
mod hash;
mod json;
mod non_finite;
mod number;
mod real;
mod scale;

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::FxBuildHasher;

pub use hash::short_hash;
pub(crate) use hash::short_hash_of;
pub(crate) use json::quote;
pub(crate) use non_finite::NonFinite;
pub use number::Number;
pub(crate) use number::{Exact, parse_decimal, to_decimal, to_exact};
pub(crate) use real::Real;
pub(crate) use scale::{DAY, Scale};

/// A JSON value. `Display` writes it as JSON, so any JSON library can take it from there.
///
/// Dates and times are ISO strings. In a column of numbers, the strings `"NaN"`, `"Infinity"` and
/// `"-Infinity"` are those floats. Objects keep their keys in order, and are equal in any order.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Value {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// An exact number.
    Number(Number),
    /// A string.
    String(String),
    /// An array.
    Array(Vec<Value>),
    /// An object's keys and values.
    Object(Vec<(String, Value)>),
}

impl Value {
    /// The value of an object's key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries().iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    /// The truth, if this is a boolean.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Value::Bool(truth) => Some(*truth),
            _ => None,
        }
    }

    /// The number, if this is a whole one that fits.
    pub fn as_i64(&self) -> Option<i64> {
        self.as_number()?.as_i128()?.try_into().ok()
    }

    /// The nearest float, if this is a number.
    pub fn as_f64(&self) -> Option<f64> {
        Some(self.as_number()?.to_f64())
    }

    pub(crate) fn as_number(&self) -> Option<Number> {
        match self {
            Value::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub(crate) fn number(number: impl Into<rust_decimal::Decimal>) -> Value {
        Value::Number(Number::new(number.into()))
    }

    /// How many values are inside an array or an object, at any depth.
    pub(crate) fn count_nested(&self) -> usize {
        match self {
            Value::Array(items) => items.iter().map(|item| 1 + item.count_nested()).sum(),
            _ => self.entries().iter().map(|(_, field)| 1 + field.count_nested()).sum(),
        }
    }

    /// The same value, with 0 for each -0.0.
    pub(crate) fn with_plain_zeros(&self) -> Value {
        match self {
            _ if self.is_negative_zero() => Value::Number(Number::ZERO),
            Value::Array(items) => {
                Value::Array(items.iter().map(Value::with_plain_zeros).collect())
            }
            Value::Object(entries) => {
                Value::object(entries.iter().map(|(key, value)| (&**key, value.with_plain_zeros())))
            }
            _ => self.clone(),
        }
    }

    pub(crate) fn is_negative_zero(&self) -> bool {
        self.as_number() == Some(Number::NEGATIVE_ZERO)
    }

    /// Equality as expressions see it, where -0.0 is 0.
    pub(crate) fn equals(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Number(a), Value::Number(b)) => a == b || (a.is_zero() && b.is_zero()),
            (Value::Array(a), Value::Array(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.equals(b))
            }
            (Value::Object(a), Value::Object(b)) => {
                let is_shared = |(key, own): &(String, Value)| {
                    other.get(key).is_some_and(|theirs| own.equals(theirs))
                };
                a.len() == b.len() && a.iter().all(is_shared)
            }
            _ => self == other,
        }
    }

    /// Whether it is a number that lies on no range's steps: wide, infinite or NaN.
    pub(crate) fn is_extreme(&self) -> bool {
        match self {
            Value::Number(number) => number.decimal().is_none(),
            _ => NonFinite::of(self).is_some(),
        }
    }

    pub(crate) fn text(text: impl Into<String>) -> Value {
        Value::String(text.into())
    }

    pub(crate) fn object<'k>(entries: impl IntoIterator<Item = (&'k str, Value)>) -> Value {
        Value::Object(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    /// Whether it is neither an array nor an object.
    pub(crate) fn is_scalar(&self) -> bool {
        !matches!(self, Value::Array(_) | Value::Object(_))
    }

    /// An object's entries. Anything else has none.
    pub(crate) fn entries(&self) -> &[(String, Value)] {
        match self {
            Value::Object(entries) => entries,
            _ => &[],
        }
    }

    /// The code points of a string, or the items of an array.
    pub(crate) fn length(&self) -> Option<usize> {
        match self {
            Value::String(text) => Some(text.chars().count()),
            Value::Array(items) => Some(items.len()),
            _ => None,
        }
    }

    fn sorted_entries(&self) -> Vec<&(String, Value)> {
        let mut entries: Vec<_> = self.entries().iter().collect();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Number(a), Value::Number(b)) => a == b,
            (Value::String(a), Value::String(b)) => a == b,
            (Value::Array(a), Value::Array(b)) => a == b,
            (Value::Object(a), Value::Object(b)) => {
                // Keys are mostly in the same order. No value is compared twice, as that would
                // double the work with each level.
                let mut pairs = a.iter().zip(b);
                a.len() == b.len()
                    && match pairs.clone().all(|(a, b)| a.0 == b.0) {
                        true => pairs.all(|(a, b)| a.1 == b.1),
                        false => self.sorted_entries() == other.sorted_entries(),
                    }
            }
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Value::Null => {}
            Value::Bool(truth) => truth.hash(state),
            Value::Number(number) => number.hash(state),
            Value::String(text) => text.hash(state),
            Value::Array(items) => items.hash(state),
            // A sum is the same in any order. Mixing keeps two keys' values from being swapped unseen.
            Value::Object(entries) => {
                let hashes = entries.iter().map(|entry| FxBuildHasher.hash_one(entry));
                let mixed = hashes.map(|hash| hash.wrapping_mul(hash.rotate_left(32) | 1));
                mixed.fold(0, u64::wrapping_add).hash(state);
            }
        }
    }
}

impl NonFinite {
    /// The float that the value stands for, if it is one of the three strings.
    pub fn of(value: &Value) -> Option<NonFinite> {
        let text = value.as_str()?;
        NonFinite::ALL.into_iter().find(|float| float.name() == text)
    }

    pub fn to_value(self) -> Value {
        Value::text(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn objects_are_equal_in_any_order_and_quick_to_tell_apart_at_any_depth() {
        let nested = |innermost: i32, is_turned: bool| {
            (0..60).fold(Value::number(innermost), |inner, _| {
                let mut entries = [("a", Value::Null), ("b", inner)];
                entries.rotate_left(is_turned.into());
                Value::object(entries)
            })
        };
        let hash = |value: Value| FxBuildHasher.hash_one(value);
        assert_eq!(nested(1, false), nested(1, true));
        assert_eq!(hash(nested(1, false)), hash(nested(1, true)));
        assert_ne!(nested(1, false), nested(2, false));
        assert_ne!(nested(1, false), nested(2, true));
    }
}
