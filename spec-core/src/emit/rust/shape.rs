//! Which values a Rust type can hold.

use proc_macro2::TokenStream;

use super::sources::Sources;
use super::types::Type;
use crate::value::{NonFinite, Number, Value};

/// As much of a type as says which values it can hold.
#[derive(Clone)]
#[expect(missing_docs, reason = "each is named after its type")]
pub enum Shape {
    Integer {
        is_signed: bool,
        bits: u32,
    },
    Float {
        is_single: bool,
    },
    NonZero(Box<Shape>),
    Bool,
    Char,
    Text,
    Unit,
    Option(Box<Shape>),
    List(Box<Shape>),
    /// `serde_json::Value`, whose `FromStr` would read a string as JSON.
    Json,
    /// Only the compiler knows.
    Other,
}

impl Shape {
    /// An alias such as `type Count = u8` is looked up in `sources`.
    pub fn of(ty: TokenStream, sources: &Sources) -> Shape {
        Shape::from_type(&Type::of(ty, sources))
    }

    pub(super) fn from_type(ty: &Type) -> Shape {
        let shape = |inner: &Type| Box::new(Shape::from_type(inner));
        match ty {
            &Type::Integer { is_signed, bits } => Shape::Integer { is_signed, bits },
            &Type::Float { is_single } => Shape::Float { is_single },
            Type::NonZero(inner) => Shape::NonZero(shape(inner)),
            Type::Bool => Shape::Bool,
            Type::Char => Shape::Char,
            Type::Str | Type::String => Shape::Text,
            Type::Unit => Shape::Unit,
            Type::Option(inner) => Shape::Option(shape(inner)),
            Type::Slice(inner) | Type::Vec(inner) => Shape::List(shape(inner)),
            Type::Reference(_, inner) => *shape(inner),
            Type::Json => Shape::Json,
            Type::Result(..) | Type::Declared(_) | Type::Unknown => Shape::Other,
        }
    }

    /// What is inside any options and lists.
    pub fn core(&self) -> &Shape {
        match self {
            Shape::Option(inner) | Shape::List(inner) => inner.core(),
            _ => self,
        }
    }

    /// Whether it is bytes, maybe in an `Option`. Those take a column of text.
    pub fn is_bytes(&self) -> bool {
        match self {
            Shape::Option(inner) => inner.is_bytes(),
            Shape::List(item) => matches!(**item, Shape::Integer { is_signed: false, bits: 8 }),
            _ => false,
        }
    }

    /// Whether a result of this type rejects an input without saying why.
    pub fn has_no_error_text(&self) -> bool {
        matches!(self, Shape::Unit | Shape::Bool | Shape::Option(_))
    }

    /// False only where the type surely cannot hold the value.
    pub fn holds(&self, value: &Value) -> bool {
        self.may_hold(Some(value), true, &|_| true)
    }

    /// The least and the greatest value of a number's type.
    pub fn edges(&self) -> Option<[Value; 2]> {
        Some(match *self {
            Shape::Integer { is_signed: true, bits } => {
                [i128::MIN, i128::MAX].map(|edge| (edge >> (128 - bits)).into())
            }
            Shape::Integer { bits, .. } => [0.into(), (u128::MAX >> (128 - bits)).into()],
            Shape::Float { is_single: true } => [f32::MIN.into(), f32::MAX.into()],
            Shape::Float { .. } => [f64::MIN.into(), f64::MAX.into()],
            Shape::NonZero(ref inner) => {
                inner.edges()?.map(|edge| if edge == 0.into() { 1.into() } else { edge })
            }
            _ => return None,
        })
    }

    /// Whether the type has one value for both null and absent, and the cell would become it.
    pub(super) fn confuses_with_null(&self, cell: Option<&Value>) -> bool {
        match self {
            Shape::Option(inner) => !matches!(**inner, Shape::Option(_)),
            Shape::Json | Shape::Other => cell.is_none(),
            _ => false,
        }
    }

    /// False only where the type surely cannot hold the value, or its absence. `is_parsed` is asked
    /// about a value that would go to a type of which nothing is known.
    pub(super) fn may_hold(
        &self,
        cell: Option<&Value>,
        numbers_are_text: bool,
        is_parsed: &dyn Fn(Option<&Value>) -> bool,
    ) -> bool {
        match (self, cell) {
            (Shape::Json, _) | (Shape::Option(_), None | Some(Value::Null)) => true,
            (Shape::Other, _) => is_parsed(cell),
            (Shape::NonZero(_), Some(Value::Number(number))) if number.is_zero() => false,
            (Shape::Option(inner) | Shape::NonZero(inner), _) => {
                inner.may_hold(cell, numbers_are_text, is_parsed)
            }
            (Shape::List(inner), Some(Value::Array(items))) => {
                items.iter().all(|item| inner.may_hold(Some(item), numbers_are_text, is_parsed))
            }
            (&Shape::Integer { is_signed, bits }, Some(Value::Number(number))) => {
                fits_integer(*number, is_signed, bits)
            }
            (Shape::Float { is_single }, Some(Value::Number(number))) => {
                !is_single || (number.to_f64() as f32).is_finite()
            }
            (Shape::Float { .. }, Some(other)) => NonFinite::of(other).is_some(),
            (Shape::Char, Some(Value::String(text))) => text.chars().count() == 1,
            (Shape::Char, Some(Value::Number(number))) => {
                numbers_are_text && number.to_string().len() == 1
            }
            (Shape::Text, Some(Value::Number(_))) => numbers_are_text,
            (Shape::Bool, Some(Value::Bool(_))) | (Shape::Text, Some(Value::String(_))) => true,
            _ => false,
        }
    }
}

pub(super) fn fits_integer(number: Number, is_signed: bool, bits: u32) -> bool {
    let unused = 128 - bits;
    let signed = i128::MIN >> unused..=i128::MAX >> unused;
    match is_signed {
        true => number.as_i128().is_some_and(|whole| signed.contains(&whole)),
        false => number.as_u128().is_some_and(|whole| whole <= u128::MAX >> unused),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(ty: &str, json: &str) -> bool {
        let shape = Shape::of(ty.parse().unwrap(), &Sources::default());
        shape.may_hold(Some(&json.parse().unwrap()), false, &|_| true)
    }

    #[test]
    fn a_type_holds_its_own_values_and_no_others() {
        for (ty, own, other) in [
            ("u8", "255", "256"),
            ("core::primitive::i8", "-128", "-129"),
            ("u64", "0", "-1"),
            ("i32", "2", "2.5"),
            ("NonZeroU8", "1", "0"),
            ("NonZero<u8>", "255", "256"),
            ("f64", r#""NaN""#, r#""nan""#),
            ("char", r#""é""#, r#""ab""#),
            ("&'static mut str", r#""1""#, "1"),
            ("Option<&[Vec<bool>]>", "[[true]]", "[[null]]"),
        ] {
            assert!(holds(ty, own) && !holds(ty, other), "{ty}");
        }
        assert!(["[u8; 2]", "(u8, u8)", "Wrapping<u8>"].iter().all(|ty| holds(ty, "-1")));
    }
}
