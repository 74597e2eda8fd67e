//! Values from Rust's own types.

use super::{NonFinite, Number, Value};

macro_rules! from_numbers {
    ($format:literal: $($number:ty),*) => {$(
        impl From<$number> for Value {
            fn from(number: $number) -> Value {
                from_digits(&format!($format, number))
            }
        }
    )*};
}

from_numbers!("{}": i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
from_numbers!("{:?}": f32, f64);

fn from_digits(digits: &str) -> Value {
    match (Number::parse(digits), digits) {
        (Some(number), _) => Value::Number(number),
        (None, "inf") => NonFinite::Infinity.to_value(),
        (None, "-inf") => NonFinite::NegativeInfinity.to_value(),
        (None, _) => NonFinite::NaN.to_value(),
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value::Bool(truth)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::text(text)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::String(text)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Value {
        Value::Array(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Value {
        Vec::from(items).into()
    }
}

/// An object with these keys and values.
impl<K: Into<String>, V: Into<Value>> FromIterator<(K, V)> for Value {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Value {
        Value::Object(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}

impl AsRef<Value> for Value {
    fn as_ref(&self) -> &Value {
        self
    }
}
