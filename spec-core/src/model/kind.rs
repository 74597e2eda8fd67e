//! The types that a column can declare.

use rust_decimal::Decimal;

use crate::value::{NonFinite, Number, Value};

keywords! {
    /// A column's declared `type`.
    pub(crate) enum Kind("a type") {
        Number = "number",
        Integer = "integer",
        Decimal = "decimal",
        String = "string",
        Boolean = "boolean",
        Date = "date",
        Time = "time",
        DateTime = "datetime",
        Array = "array",
        Object = "object",
        Any = "any",
    }
}

impl Kind {
    /// JSON's types, but for null.
    pub const JSON: [Kind; 5] =
        [Kind::String, Kind::Number, Kind::Boolean, Kind::Array, Kind::Object];

    pub fn of(value: &Value) -> Option<Kind> {
        match value {
            Value::Null => None,
            Value::Bool(_) => Some(Kind::Boolean),
            Value::Number(_) => Some(Kind::Number),
            Value::String(_) => Some(Kind::String),
            Value::Array(_) => Some(Kind::Array),
            Value::Object(_) => Some(Kind::Object),
        }
    }

    /// Whether `"NaN"`, `"Infinity"` and `"-Infinity"` are floats in a column of this type.
    pub fn is_numeric(self) -> bool {
        matches!(self, Kind::Number | Kind::Integer | Kind::Decimal)
    }

    /// Whether a value is null, or written as this type's values are.
    pub fn admits(self, value: &Value) -> bool {
        Kind::of(value).is_none_or(|found| match self {
            Kind::Any => true,
            _ if self.is_numeric() && NonFinite::of(value).is_some() => true,
            Kind::Integer => value.as_number().is_some_and(Number::is_whole),
            Kind::Decimal => found == Kind::Number,
            Kind::Date | Kind::Time | Kind::DateTime => found == Kind::String,
            _ => found == self,
        })
    }

    /// Some plain values of a JSON type.
    pub fn samples(self) -> Vec<Value> {
        match self {
            Kind::Number => vec![Value::number(7), Value::number(Decimal::new(-25, 1))],
            Kind::Boolean => vec![Value::Bool(true), Value::Bool(false)],
            Kind::Array => vec![Value::Array(Vec::new()), Value::Array(vec![Value::text("text")])],
            Kind::Object => vec![Value::Object(Vec::new())],
            _ => vec![Value::text("text")],
        }
    }
}
