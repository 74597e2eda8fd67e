//! Makes arguments of inputs. The compiler picks each conversion from the subject's signature.

use std::any::type_name;

use super::{Value, is_special};

/// Why an input gave no argument.
pub enum Refusal<E> {
    /// The type's own parser refused it, which is a rejection.
    Parser(E),
    /// The type has no such value, as `u8` has no -1. So nothing has run.
    Type(String),
}

impl<E> Refusal<E> {
    pub fn of<T>(value: Value<'_>) -> Self {
        Refusal::Type(format!("`{}` refuses {value}, having no such value", type_name::<T>()))
    }
}

/// `Route` only keeps the implementations apart. The compiler finds the one that fits.
#[diagnostic::on_unimplemented(
    message = "a test cannot make a `{Self}` of a column's value",
    note = "implement `FromStr` for it, or take a plain type and convert that; in `#[spec_tests]`, an enum takes `#[variant]`"
)]
pub trait FromValue<Route>: Sized {
    type Error;
    fn from_value(value: Value<'_>) -> Result<Self, Refusal<Self::Error>>;
}

pub fn is_primitive<T>() -> bool {
    !type_name::<T>().contains("::") || type_name::<T>().starts_with("core::num::nonzero::")
}

pub fn argument<T: FromValue<Route>, Route>(value: Value<'_>) -> Result<T, Refusal<T::Error>> {
    T::from_value(value)
}

impl<T: std::str::FromStr> FromValue<()> for T {
    type Error = T::Err;
    fn from_value(value: Value<'_>) -> Result<T, Refusal<T::Err>> {
        let name = type_name::<T>();
        let (is_primitive, is_float) = (is_primitive::<T>(), matches!(name, "f32" | "f64"));
        let text = match value {
            Value::Bool(truth) if name != type_name::<String>() => truth.to_string(),
            Value::Rounded(_, single, _) if name == "f32" => single.to_string(),
            Value::Rounded(_, _, double) if name == "f64" => double.to_string(),
            Value::Number(digits) | Value::Rounded(digits, ..) => digits.to_owned(),
            Value::Text(text) if !is_primitive || name == "char" => text.to_owned(),
            Value::Text(text) if is_float && is_special(text) => text.to_owned(),
            _ => return Err(Refusal::of::<T>(value)),
        };
        text.parse()
            .map_err(|e| if is_primitive { Refusal::of::<T>(value) } else { Refusal::Parser(e) })
    }
}

impl FromValue<String> for &str {
    type Error = std::convert::Infallible;
    fn from_value(value: Value<'_>) -> Result<Self, Refusal<Self::Error>> {
        <String as FromValue<()>>::from_value(value).map(|text| &*text.leak())
    }
}

impl<T: FromValue<Route>, Route> FromValue<Box<Route>> for &T {
    type Error = T::Error;
    fn from_value(value: Value<'_>) -> Result<Self, Refusal<T::Error>> {
        T::from_value(value).map(|owned| &*Box::leak(Box::new(owned)))
    }
}

impl<T: FromValue<Route>, Route> FromValue<Option<Route>> for Option<T> {
    type Error = T::Error;
    fn from_value(value: Value<'_>) -> Result<Self, Refusal<T::Error>> {
        match value {
            Value::Absent => Ok(None),
            // Only another `Option` holds null, so `Option<Option<T>>` tells it from absent.
            Value::Null => Ok(T::from_value(value).ok()),
            _ => T::from_value(value).map(Some),
        }
    }
}

// Only with lists.
impl<T: FromValue<Route>, Route> FromValue<Vec<Route>> for Vec<T> {
    type Error = T::Error;
    fn from_value(value: Value<'_>) -> Result<Self, Refusal<T::Error>> {
        // Only with bytes.
        if let (Value::Text(text), "u8") = (value, type_name::<T>()) {
            return text.bytes().map(|b| T::from_value(Value::Number(&b.to_string()))).collect();
        }
        let Value::List(items) = value else { return Err(Refusal::of::<Self>(value)) };
        items.iter().map(|item| T::from_value(*item)).collect()
    }
}

// Only with lists.
impl<T: FromValue<Route>, Route> FromValue<[Route; 0]> for &[T] {
    type Error = T::Error;
    fn from_value(value: Value<'_>) -> Result<Self, Refusal<T::Error>> {
        <Vec<T> as FromValue<Vec<Route>>>::from_value(value).map(|items| &*items.leak())
    }
}

/// An optional property whose type cannot be left out gets a value, as from `#[serde(default)]`.
pub fn or_stand_in<T, E>(
    value: Value<'_>,
    stand_in: Value<'_>,
    convert: impl Fn(Value<'_>) -> Result<T, E>,
) -> Result<T, E> {
    let is_absent = matches!(value, Value::Absent);
    convert(value).or_else(|refusal| if is_absent { convert(stand_in) } else { Err(refusal) })
}
