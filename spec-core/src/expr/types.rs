//! The types of columns and expressions.

use crate::value::{NonFinite, Scale, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Bool,
    Number(Precision),
    /// A date, a time or both.
    Moment(Scale),
    Text,
    Array,
    Object,
    Null,
    /// Values of several types, which can only be tested for equality.
    Mixed,
}

/// How a subject is likely to compute a number. The later one wins in arithmetic.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precision {
    Integer,
    Float,
    Decimal,
    /// A quotient of decimals, exact again once it is rounded.
    Quotient,
}

impl Type {
    pub fn of(value: &Value) -> Type {
        match value {
            Value::Null => Type::Null,
            Value::Bool(_) => Type::Bool,
            Value::Number(number) if number.is_integer() => Type::Number(Precision::Integer),
            Value::Number(_) => Type::Number(Precision::Float),
            Value::String(_) => Type::Text,
            Value::Array(_) => Type::Array,
            Value::Object(_) => Type::Object,
        }
    }

    /// The type that holds the values of both.
    pub fn or(self, other: Type) -> Type {
        match (self, other) {
            (Type::Null, only) | (only, Type::Null) => only,
            (Type::Number(a), Type::Number(b)) => Type::Number(a.max(b)),
            (Type::Moment(a), Type::Moment(b)) if a.is_like(b) => self,
            _ if self == other => self,
            _ => Type::Mixed,
        }
    }

    pub fn admits(self, value: &Value) -> bool {
        match self {
            Type::Moment(scale) => scale.point(value).is_some(),
            Type::Number(_) => value.as_number().is_some() || NonFinite::of(value).is_some(),
            Type::Mixed => !matches!(value, Value::Null),
            _ => Type::of(value) == self,
        }
    }

    pub fn scale(self) -> Option<Scale> {
        match self {
            Type::Number(_) => Some(Scale::Number),
            Type::Moment(scale) => Some(scale),
            _ => None,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Type::Bool => "true or false",
            Type::Number(_) => "a number",
            Type::Moment(scale) => scale.noun(),
            Type::Text => "a string",
            Type::Array => "an array",
            Type::Object => "an object",
            Type::Null => "null",
            Type::Mixed => "of several types",
        }
    }
}
