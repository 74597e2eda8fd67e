//! Numbers as they are written, and as arithmetic sees them.

use std::fmt;

use num_rational::Ratio;
use rust_decimal::Decimal;

/// A decimal number of up to 28 digits, held exactly. `1.50` and `1.5` are the same number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number(Decimal);

impl Number {
    pub(crate) fn new(decimal: Decimal) -> Number {
        Number(decimal.normalize())
    }

    pub(crate) fn decimal(self) -> Decimal {
        self.0
    }

    /// The number, if it is whole.
    pub fn as_i128(self) -> Option<i128> {
        (self.0.scale() == 0).then(|| self.0.mantissa())
    }

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        // Parsing rounds correctly, which dividing the mantissa does not.
        self.to_string().parse().unwrap_or(f64::NAN)
    }
}

/// Plain digits, with no exponent and no trailing zeros.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Most numbers are small integers, which `Decimal` is slow to write.
        match self.as_i128().and_then(|whole| i64::try_from(whole).ok()) {
            Some(whole) => whole.fmt(f),
            None => self.0.fmt(f),
        }
    }
}

/// What expressions compute with, so that `x / 3 * 3` is `x`.
pub(crate) type Exact = Ratio<i128>;

pub(crate) fn to_exact(decimal: Decimal) -> Exact {
    match decimal.scale() {
        0 => Exact::from_integer(decimal.mantissa()),
        scale => Exact::new(decimal.mantissa(), 10_i128.pow(scale)),
    }
}

/// The nearest decimal, unless it is too large.
pub(crate) fn to_decimal(exact: Exact) -> Option<Decimal> {
    let whole = |number| Decimal::try_from_i128_with_scale(number, 0).ok();
    let (mut numerator, mut denominator) = exact.fract().into_raw();
    while whole(denominator).is_none() {
        (numerator, denominator) = (numerator / 10, denominator / 10);
    }
    let fraction = whole(numerator)?.checked_div(whole(denominator)?)?;
    Some(whole(exact.to_integer())?.checked_add(fraction)?.normalize())
}

/// Reads a number, with or without an exponent. One that would have to be rounded is refused.
pub(crate) fn parse_decimal(text: &str) -> Option<Decimal> {
    let (digits, exponent) = match text.split_once(['e', 'E']) {
        Some((digits, exponent)) => (digits, exponent.parse::<i16>().ok()?),
        None => (text, 0),
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let fraction = fraction.trim_end_matches('0');
    let mantissa: i128 = format!("{whole}{fraction}").parse().ok()?;
    let scale = i64::try_from(fraction.len()).ok()? - i64::from(exponent);
    let shift = 10_i128.checked_pow((-scale).max(0).try_into().ok()?)?;
    let scale = scale.max(0).try_into().ok()?;
    Some(Decimal::try_from_i128_with_scale(mantissa.checked_mul(shift)?, scale).ok()?.normalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_exactly_or_not_at_all() {
        let read = |text| parse_decimal(text).map(|decimal| decimal.to_string());
        for (text, plain) in [
            ("9007199254740993", "9007199254740993"),
            ("-0.0", "0"),
            ("1.50", "1.5"),
            ("1E3", "1000"),
            ("-2.5e-3", "-0.0025"),
            ("1e+2", "100"),
        ] {
            assert_eq!(read(text).as_deref(), Some(plain));
        }
        for text in ["1e308", "1e-40", "0.12345678901234567890123456789012", "", "1.-5", "1_0"] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn a_fraction_with_a_huge_denominator_is_rounded() {
        let nearly_half = Exact::new(10_i128.pow(35) + 1, 2 * 10_i128.pow(35));
        assert_eq!(to_decimal(nearly_half), parse_decimal("0.5"));
        assert_eq!(to_decimal(Exact::from_integer(i128::MAX)), None);
    }
}
