//! Numbers as they are written, and as arithmetic sees them.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::BigInt;
use num_rational::Ratio;
use rust_decimal::Decimal;

/// A decimal number, held exactly: any finite `f64` as it prints, any `i128` or `u128`, and any
/// other of up to 38 digits within the range of an `f64`.
///
/// `1.50` and `1.5` are the same number. `-0.0` is a number of its own, which sorts just below `0`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Number(Form);

/// Each number has just one form.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    /// Up to 28 digits and places. Ranges, steps and the solver work with these.
    Decimal(Decimal),
    NegativeZero,
    Wide(Scientific),
}

/// `digits` times ten to the `exponent`, with no trailing zero in `digits`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Scientific {
    is_negative: bool,
    digits: u128,
    exponent: i32,
}

impl Number {
    pub(crate) const ZERO: Number = Number(Form::Decimal(Decimal::ZERO));
    pub(crate) const NEGATIVE_ZERO: Number = Number(Form::NegativeZero);

    pub(crate) fn new(decimal: Decimal) -> Number {
        Number(Form::Decimal(decimal.normalize()))
    }

    /// Reads a number, with or without an exponent. One that would have to be rounded is refused,
    /// and so is one that a float would turn into zero or infinity. `-0` is plain 0.
    pub(crate) fn parse(text: &str) -> Option<Number> {
        let scientific = Scientific::parse(text)?;
        if scientific.digits == 0 {
            let is_signed = scientific.is_negative && text.contains(['.', 'e', 'E']);
            return Some(if is_signed { Number::NEGATIVE_ZERO } else { Number::ZERO });
        }
        if let Some(decimal) = scientific.to_decimal() {
            return Some(Number::new(decimal));
        }
        let wide = Number(Form::Wide(scientific));
        let float = wide.to_f64();
        (float.is_finite() && float != 0.0).then_some(wide)
    }

    /// The number, unless it is wide: of more than 28 digits or places.
    pub(crate) fn decimal(self) -> Option<Decimal> {
        match self.0 {
            Form::Decimal(decimal) => Some(decimal),
            Form::NegativeZero => Some(Decimal::ZERO),
            Form::Wide(_) => None,
        }
    }

    fn scientific(self) -> Scientific {
        match self.0 {
            Form::Wide(scientific) => scientific,
            Form::NegativeZero => Scientific { is_negative: true, digits: 0, exponent: 0 },
            Form::Decimal(decimal) => Scientific {
                is_negative: decimal.is_sign_negative(),
                digits: decimal.mantissa().unsigned_abs(),
                exponent: -(decimal.scale() as i32),
            },
        }
    }

    pub(super) fn to_big(self) -> Big {
        let Scientific { is_negative, digits, exponent } = self.scientific();
        let size = power_of(10, exponent) * BigInt::from(digits);
        if is_negative { -size } else { size }
    }

    /// Whether it is 0 or -0.0.
    pub(crate) fn is_zero(self) -> bool {
        self.decimal().is_some_and(|decimal| decimal.is_zero())
    }

    /// Whether it has no fraction, as 1e300 and -0.0 have none.
    pub(crate) fn is_whole(self) -> bool {
        self.scientific().exponent >= 0
    }

    /// Whether it is written as an integer: it is an `i128` or a `u128`, and not -0.0.
    pub(crate) fn is_integer(self) -> bool {
        self.as_i128().is_some() || self.as_u128().is_some()
    }

    /// The opposite number. That of 0 is 0.
    pub(crate) fn negated(self) -> Number {
        match self.0 {
            Form::Decimal(decimal) => Number::new(-decimal),
            Form::NegativeZero => Number::ZERO,
            Form::Wide(wide) => {
                Number(Form::Wide(Scientific { is_negative: !wide.is_negative, ..wide }))
            }
        }
    }

    /// The number, if it is whole and fits. -0.0 is no integer.
    pub fn as_i128(self) -> Option<i128> {
        match self.0 {
            Form::Decimal(decimal) => (decimal.scale() == 0).then(|| decimal.mantissa()),
            Form::NegativeZero => None,
            Form::Wide(wide) if wide.is_negative => 0_i128.checked_sub_unsigned(wide.whole()?),
            Form::Wide(wide) => wide.whole()?.try_into().ok(),
        }
    }

    /// The number, if it is whole and fits.
    pub fn as_u128(self) -> Option<u128> {
        Some(self.scientific()).filter(|scientific| !scientific.is_negative)?.whole()
    }

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        // Parsing rounds correctly, which dividing the mantissa does not.
        self.to_string().parse().unwrap_or(f64::NAN)
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Number) -> Ordering {
        let by_size = match (self.decimal(), other.decimal()) {
            (Some(own), Some(theirs)) => own.cmp(&theirs),
            _ => self.to_big().cmp(&other.to_big()),
        };
        by_size.then((*other == Number::NEGATIVE_ZERO).cmp(&(*self == Number::NEGATIVE_ZERO)))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A JSON number that loses nothing. It has plain digits and no trailing zeros, but for `-0.0`, and
/// an exponent only where it is no 128-bit integer and has more than 28 digits or places.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0, self.as_i128()) {
            // Most numbers are small integers, which `Decimal` is slow to write.
            (_, Some(whole)) => match i64::try_from(whole) {
                Ok(small) => small.fmt(f),
                Err(_) => whole.fmt(f),
            },
            (Form::Decimal(decimal), _) => decimal.fmt(f),
            (Form::NegativeZero, _) => f.write_str("-0.0"),
            (Form::Wide(wide), _) => match self.as_u128() {
                Some(whole) => whole.fmt(f),
                None => wide.fmt(f),
            },
        }
    }
}

impl Scientific {
    fn parse(text: &str) -> Option<Scientific> {
        let (mantissa, power) = match text.split_once(['e', 'E']) {
            Some((mantissa, power)) => (mantissa, power.parse::<i16>().ok()?),
            None => (text, 0),
        };
        let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let written = format!("{whole}{fraction}");
        if written.is_empty() || !written.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let significant = written.trim_end_matches('0');
        let shift = significant.len() as i64 - whole.len() as i64;
        Some(Scientific {
            is_negative: text.starts_with('-'),
            digits: if significant.is_empty() { 0 } else { significant.parse().ok()? },
            exponent: i16::try_from(i64::from(power) - shift).ok()?.into(),
        })
    }

    /// Without its sign, if that is a `u128`.
    fn whole(self) -> Option<u128> {
        self.digits.checked_mul(10_u128.checked_pow(self.exponent.try_into().ok()?)?)
    }

    fn to_decimal(self) -> Option<Decimal> {
        let size = if self.exponent < 0 { self.digits } else { self.whole()? };
        let size = i128::try_from(size).ok()?;
        let mantissa = if self.is_negative { -size } else { size };
        Decimal::try_from_i128_with_scale(mantissa, self.exponent.min(0).unsigned_abs()).ok()
    }
}

impl fmt::Display for Scientific {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.digits.to_string();
        let (first, rest) = digits.split_at(1);
        let sign = if self.is_negative { "-" } else { "" };
        let point = if rest.is_empty() { "" } else { "." };
        write!(f, "{sign}{first}{point}{rest}e{}", self.exponent + rest.len() as i32)
    }
}

/// A fraction, so that `x / 3 * 3` is `x`. The solver computes with these.
pub(crate) type Exact = Ratio<i128>;

/// A fraction of any size.
pub(super) type Big = Ratio<BigInt>;

pub(super) fn power_of(base: u32, exponent: i32) -> Big {
    let size = Big::from_integer(BigInt::from(base).pow(exponent.unsigned_abs()));
    if exponent < 0 { size.recip() } else { size }
}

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

/// Reads a number of up to 28 digits and places.
pub(crate) fn parse_decimal(text: &str) -> Option<Decimal> {
    Number::parse(text)?.decimal()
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
    fn wide_numbers_print_without_loss_and_in_order() {
        let ascending = [
            "-1.7976931348623157e308",
            "-1.70141183460469231731687303715884105729e38",
            "-170141183460469231731687303715884105728",
            "-5e-324",
            "-0.0",
            "0",
            "1e-40",
            "1.2345678901234567890123456789012e-1",
            "79228162514264337593543950335",
            "79228162514264337593543950336",
            "340282366920938463463374607431768211455",
            "1e39",
        ];
        let numbers = ascending.map(|text| Number::parse(text).unwrap());
        assert_eq!(numbers.map(|number| number.to_string()), ascending);
        assert!(numbers.is_sorted_by(|a, b| a < b));
        assert_eq!((numbers[1].as_i128(), numbers[2].as_i128()), (None, Some(i128::MIN)));
        assert_eq!((numbers[2].as_u128(), numbers[10].as_u128()), (None, Some(u128::MAX)));
        for text in ["1e309", "1e-325", "340282366920938463463374607431768211456", "-", "."] {
            assert_eq!(Number::parse(text), None, "{text}");
        }
    }

    #[test]
    fn every_finite_float_comes_back() {
        let patterns = (1..2_000_u64).map(|n| n.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let edges = [f64::MAX, f64::MIN, f64::MIN_POSITIVE, 5e-324, -0.0];
        for float in patterns.map(f64::from_bits).chain(edges).filter(|float| float.is_finite()) {
            let number = Number::parse(&format!("{float:?}")).unwrap();
            assert_eq!(number.to_f64().to_bits(), float.to_bits());
            assert!(float == 0.0 || Number::parse(&float.to_string()) == Some(number));
        }
    }

    #[test]
    fn a_fraction_with_a_huge_denominator_is_rounded() {
        let nearly_half = Exact::new(10_i128.pow(35) + 1, 2 * 10_i128.pow(35));
        assert_eq!(to_decimal(nearly_half), parse_decimal("0.5"));
        assert_eq!(to_decimal(Exact::from_integer(i128::MAX)), None);
    }
}
