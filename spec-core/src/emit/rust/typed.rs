//! Values as literals of a known type. Each function gives None where there is no such literal.

use itertools::Itertools;

use super::literal::{borrowed_text, character, quote};
use super::shape::fits_integer;
use super::types::{Borrow, Type};
use crate::emit::code::{Inputs, Numeral, SHORTEST_RUN, fits_a_float, item_field};
use crate::judge::Expect;
use crate::model::Field;
use crate::value::{NonFinite, Number, Value};

/// Writes arguments. They are the values that `support/rust/arguments.rs` would make at run time.
pub(super) struct Arguments<'a>(pub &'a Inputs<'a>);

impl Arguments<'_> {
    /// `cell` is None where the column is absent.
    pub fn write(&self, ty: &Type, cell: Option<&Value>, field: Option<&Field>) -> Option<String> {
        let write = |inner: &Type| self.write(inner, cell, field);
        let is_document = self.0.suite.model.policies.is_one_document;
        Some(match (ty, cell) {
            // serde has its own ways with these.
            (Type::Option(inner), _) if is_document && matches!(**inner, Type::Option(_)) => None?,
            (Type::Declared(_), _) if is_document => None?,
            (Type::Option(inner), Some(Value::Null)) if matches!(**inner, Type::Option(_)) => {
                "Some(None)".into()
            }
            (Type::Option(_), None | Some(Value::Null)) => "None".into(),
            (Type::Option(inner), _) => format!("Some({})", write(inner)?),
            (Type::Reference(borrow, inner), _) if **inner == Type::Str => {
                let literal = borrowed_text(&self.text(cell?, field)?);
                let is_constant = !literal.starts_with('&');
                (*borrow == Borrow::Shared || (*borrow == Borrow::Static && is_constant))
                    .then_some(literal)?
            }
            (Type::Reference(Borrow::Shared, inner), Some(Value::String(text))) if matches!(&**inner, Type::Slice(item) if item.is_byte()) =>
            {
                format!("str::as_bytes({})", borrowed_text(text))
            }
            (Type::Slice(item) | Type::Vec(item), Some(Value::String(text))) if item.is_byte() => {
                format!("str::as_bytes({}).to_vec()", borrowed_text(text))
            }
            (Type::Reference(Borrow::Shared, inner), _) => format!("&{}", write(inner)?),
            (Type::Reference(Borrow::Mutable, inner), _) => format!("&mut {}", write(inner)?),
            (Type::String, Some(value)) => {
                format!("String::from({})", borrowed_text(&self.text(value, field)?))
            }
            (Type::Char, Some(value)) => {
                let text = self.text(value, field).filter(|text| text.chars().count() == 1)?;
                character(&text)
            }
            (Type::Bool, Some(Value::Bool(truth))) => truth.to_string(),
            (&Type::Integer { is_signed, bits }, Some(&Value::Number(number))) => {
                integer(self.plain(number, field)?, is_signed, bits)?
            }
            (Type::NonZero(inner), Some(Value::Number(number))) if !number.is_zero() => {
                format!("std::num::NonZero::new({}).unwrap()", write(inner)?)
            }
            (&Type::Float { is_single }, Some(value)) => self.float(value, field, is_single)?,
            (Type::Slice(item), Some(Value::Array(items))) => self.list(item, items, field)?,
            (Type::Vec(item), Some(Value::Array(items))) => {
                format!("vec!{}", self.list(item, items, field)?.trim_start_matches("vec!"))
            }
            (Type::Declared(_), Some(value)) => {
                let text = match value {
                    Value::Bool(truth) => truth.to_string(),
                    _ => self.text(value, field)?,
                };
                format!("parsed!({})", borrowed_text(&text))
            }
            _ => None?,
        })
    }

    /// A number that is no wrong value in a column of strings.
    fn plain(&self, number: Number, field: Option<&Field>) -> Option<Number> {
        (self.0.numeral(number, field).0 != Numeral::Misplaced).then_some(number)
    }

    /// A number goes to a string as its digits, but not in a JSON document.
    fn text(&self, value: &Value, field: Option<&Field>) -> Option<String> {
        match value {
            Value::String(text) => Some(text.to_string()),
            Value::Number(number) if !self.0.suite.model.policies.is_one_document => {
                Some(self.plain(*number, field)?.to_string())
            }
            _ => None,
        }
    }

    fn float(&self, value: &Value, field: Option<&Field>, is_single: bool) -> Option<String> {
        let (digits, moved) = match *value {
            Value::Number(number) => {
                (self.plain(number, field)?.to_string(), self.0.numeral(number, field).1)
            }
            _ => (NonFinite::of(value).and(value.as_str())?.to_owned(), None),
        };
        Some(if is_single {
            let float = moved.map(|it| it.single).or(digits.parse().ok())?;
            float_literal(format!("{float:?}"), "f32")
        } else {
            let float = moved.map(|it| it.double).or(digits.parse().ok())?;
            float_literal(format!("{float:?}"), "f64")
        })
    }

    /// An array, or a `vec!` where that makes a long one short.
    fn list(&self, item: &Type, items: &[Value], field: Option<&Field>) -> Option<String> {
        // The macro `parsed!` must know its type at once, which an item of a list does not.
        (!item.core().is_declared()).then_some(())?;
        let write = |(at, value)| self.write(item, Some(value), item_field(field, at));
        let items: Vec<String> = items.iter().enumerate().map(write).collect::<Option<_>>()?;
        Some(match items.first() {
            Some(first) if items.len() >= SHORTEST_RUN && items.iter().all_equal() => {
                format!("vec![{first}; {}]", items.len())
            }
            _ => format!("[{}]", items.join(", ")),
        })
    }
}

/// The function that compares a result of this type, and the expected value as it takes it.
/// With `has_single`, a parameter is an `f32`, so a float result has the wider margin.
pub(super) fn result_check(
    ty: &Type,
    expect: &Expect,
    has_single: bool,
) -> Option<(&'static str, String)> {
    let margin = match (ty.referent(), expect) {
        // 0 matches either zero, which print differently.
        (Type::Float { .. }, Expect::Number { number, margin, .. }) if margin.is_zero() => {
            (number.is_zero() && *number != Number::NEGATIVE_ZERO).then_some((number, margin))
        }
        (_, Expect::Number { margin, .. }) if margin.is_zero() => None,
        (Type::Float { is_single }, Expect::Number { number, margin, single_margin }) => {
            Some((number, if *is_single || has_single { single_margin } else { margin }))
        }
        (Type::Integer { .. }, Expect::Number { number, margin, .. }) => Some((number, margin)),
        _ => None,
    };
    Some(match margin.map(|(number, margin)| (number.to_f64(), margin.to_f64())) {
        Some((number, margin)) if number.is_finite() && margin.is_finite() => {
            ("assert_near", format!("{number:?}, {margin:?}, "))
        }
        _ => ("assert_returns", format!("{}, ", exact_result(ty, expect)?)),
    })
}

/// A value that prints as the right result does, and as no other.
fn exact_result(ty: &Type, expect: &Expect) -> Option<String> {
    Some(match (ty.referent(), expect) {
        (Type::Option(_), Expect::Equal(Value::Null)) => "None::<()>".into(),
        (Type::Option(inner), _) => format!("Some({})", scalar_result(inner, expect)?),
        (Type::Slice(_) | Type::Vec(_), Expect::Items(items)) if items.is_empty() => {
            "[(); 0]".into()
        }
        (Type::Slice(inner) | Type::Vec(inner), Expect::Items(items)) => {
            let items = items.iter().map(|item| scalar_result(inner, item));
            format!("[{}]", items.collect::<Option<Vec<_>>>()?.join(", "))
        }
        _ => scalar_result(ty, expect)?,
    })
}

fn scalar_result(ty: &Type, expect: &Expect) -> Option<String> {
    Some(match (ty.referent(), expect) {
        (Type::Bool, Expect::Equal(Value::Bool(truth))) => truth.to_string(),
        (Type::Str | Type::String, Expect::Equal(Value::String(text))) => quote(text),
        (Type::Declared(variants), Expect::Equal(Value::String(text))) => {
            format!("Variant({})", quote(variant(variants, text)?))
        }
        (Type::Float { .. }, Expect::Equal(value)) => {
            let float: f64 = NonFinite::of(value).and(value.as_str())?.parse().ok()?;
            float_literal(format!("{float:?}"), "f64")
        }
        (_, Expect::Number { margin, .. }) if !margin.is_zero() => None?,
        (&Type::Integer { is_signed, bits }, &Expect::Number { number, .. }) => {
            // With nothing to say otherwise, a literal is an `i32`.
            let suffix = format!("_{}{bits}", if is_signed { 'i' } else { 'u' });
            let digits = integer(number, is_signed, bits)?;
            if digits.parse::<i32>().is_ok() { digits } else { digits + &suffix }
        }
        (Type::Float { .. }, &Expect::Number { number, .. }) => {
            let is_either_zero = number.is_zero() && number != Number::NEGATIVE_ZERO;
            (fits_a_float(number) && !is_either_zero).then(|| format!("{:?}", number.to_f64()))?
        }
        _ => None?,
    })
}

/// The variant of this very name, or else the only one that differs from it in case style alone.
fn variant<'a>(variants: &'a [String], text: &str) -> Option<&'a String> {
    let letters = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
    let alike = variants.iter().filter(|name| letters(name) == letters(text));
    variants.iter().find(|name| *name == text).or(alike.exactly_one().ok())
}

fn integer(number: Number, is_signed: bool, bits: u32) -> Option<String> {
    let digits = number.to_string();
    let is_whole = digits.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
    (is_whole && fits_integer(number, is_signed, bits)).then_some(digits)
}

/// `printed` is a float as `{:?}` prints it.
fn float_literal(printed: String, ty: &str) -> String {
    match &*printed {
        "NaN" => format!("{ty}::NAN"),
        "inf" => format!("{ty}::INFINITY"),
        "-inf" => format!("{ty}::NEG_INFINITY"),
        _ => printed,
    }
}
