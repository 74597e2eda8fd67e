//! What expressions compute with: exact fractions of any size, the infinities and NaN.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::float::FloatCore;
use num_traits::{CheckedDiv, Signed, ToPrimitive, Zero};
use rust_decimal::Decimal;

use super::arithmetic::{product, sum};
use super::number::{Big, power_of};
use super::{Exact, NonFinite, Number, Value, to_decimal, to_exact};

/// The most digits that a [`Number`] can have.
const MOST_DIGITS: u32 = 39;

/// The digits that are kept of a result that has no exact [`Number`].
const ROUNDED_DIGITS: u32 = 28;

/// Room for a product of several of the largest or smallest floats.
const MOST_BITS: u64 = 16_384;

/// Finite numbers are never rounded. The others follow IEEE 754, and -0.0 is 0.
///
/// `Ord` is for sorting, and puts NaN last. Expressions use [`Real::compare`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Real {
    /// Nearly every number, kept apart because it needs no allocation.
    Small(Exact),
    /// Only what does not fit `Small`.
    Big(Box<Big>),
    NonFinite(NonFinite),
}

impl From<Exact> for Real {
    fn from(exact: Exact) -> Real {
        // The least `i128` has no opposite.
        if *exact.numer() == i128::MIN {
            Real::Big(widen(exact).into())
        } else {
            Real::Small(exact)
        }
    }
}

impl From<Number> for Real {
    fn from(number: Number) -> Real {
        match number.decimal() {
            Some(decimal) => Real::Small(to_exact(decimal)),
            None => Real::from_big(number.to_big()),
        }
    }
}

impl Real {
    pub const ZERO: Real = Real::whole(0);

    pub const fn whole(number: i64) -> Real {
        Real::Small(Exact::new_raw(number as i128, 1))
    }

    pub fn power_of_ten(exponent: i32) -> Real {
        Real::from_big(power_of(10, exponent))
    }

    /// What a value is in a column of numbers.
    pub fn of(value: &Value) -> Option<Real> {
        value.as_number().map(Real::from).or_else(|| NonFinite::of(value).map(Real::NonFinite))
    }

    /// The very value of a float: that of 0.1 is a little more than a tenth.
    pub fn from_f64(float: f64) -> Real {
        if float.is_finite() {
            let (mantissa, exponent, sign) = FloatCore::integer_decode(float);
            Real::from_big(power_of(2, exponent.into()) * (BigInt::from(mantissa) * sign))
        } else if float.is_nan() {
            Real::NonFinite(NonFinite::NaN)
        } else if float > 0.0 {
            Real::NonFinite(NonFinite::Infinity)
        } else {
            Real::NonFinite(NonFinite::NegativeInfinity)
        }
    }

    fn from_big(big: Big) -> Real {
        match (big.numer().to_i128(), big.denom().to_i128()) {
            (Some(numerator), Some(denominator)) => Exact::new_raw(numerator, denominator).into(),
            _ => Real::Big(big.into()),
        }
    }

    fn to_big(&self) -> Option<Big> {
        match self {
            Real::Small(exact) => Some(widen(*exact)),
            Real::Big(big) => Some((**big).clone()),
            Real::NonFinite(_) => None,
        }
    }

    /// Beside NaN or an infinity, only the sign of a finite number counts.
    fn sign_as_f64(&self) -> f64 {
        match self {
            Real::Small(exact) => exact.numer().signum() as f64,
            Real::Big(big) if big.is_negative() => -1.0,
            Real::Big(_) => 1.0,
            Real::NonFinite(NonFinite::NegativeInfinity) => f64::NEG_INFINITY,
            Real::NonFinite(NonFinite::Infinity) => f64::INFINITY,
            Real::NonFinite(NonFinite::NaN) => f64::NAN,
        }
    }

    pub fn to_exact(&self) -> Option<Exact> {
        if let Real::Small(exact) = self { Some(*exact) } else { None }
    }

    pub fn is_finite(&self) -> bool {
        !matches!(self, Real::NonFinite(_))
    }

    pub fn is_nan(&self) -> bool {
        matches!(self, Real::NonFinite(NonFinite::NaN))
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Real::Small(exact) if exact.is_zero())
    }

    pub fn is_whole(&self) -> bool {
        match self {
            Real::Small(exact) => exact.is_integer(),
            Real::Big(big) => big.is_integer(),
            Real::NonFinite(_) => false,
        }
    }

    pub fn is_multiple_of(&self, step: Decimal) -> bool {
        self.over(&to_exact(step).into()).is_some_and(|steps| steps.is_whole())
    }

    /// Whether more arithmetic on it would take too long.
    pub fn is_unwieldy(&self) -> bool {
        matches!(self, Real::Big(big) if big.numer().bits().max(big.denom().bits()) > MOST_BITS)
    }

    /// NaN is in no order with anything.
    pub fn compare(&self, other: &Real) -> Option<Ordering> {
        (!self.is_nan() && !other.is_nan()).then(|| self.cmp(other))
    }

    fn combine(
        &self,
        other: &Real,
        small: fn(&Exact, &Exact) -> Option<Exact>,
        big: fn(Big, Big) -> Big,
        float: fn(f64, f64) -> f64,
    ) -> Real {
        if let (Real::Small(a), Real::Small(b)) = (self, other)
            && let Some(result) = small(a, b)
        {
            return result.into();
        }
        match (self.to_big(), other.to_big()) {
            (Some(a), Some(b)) => Real::from_big(big(a, b)),
            _ => Real::from_f64(float(self.sign_as_f64(), other.sign_as_f64())),
        }
    }

    pub fn plus(&self, other: &Real) -> Real {
        self.combine(other, |a, b| sum(*a, *b), |a, b| a + b, |a, b| a + b)
    }

    pub fn minus(&self, other: &Real) -> Real {
        self.plus(&other.negated())
    }

    pub fn times(&self, other: &Real) -> Real {
        self.combine(other, |a, b| product(*a, *b), |a, b| a * b, |a, b| a * b)
    }

    /// There is no quotient by zero.
    pub fn over(&self, other: &Real) -> Option<Real> {
        (!other.is_zero())
            .then(|| self.combine(other, Exact::checked_div, |a, b| a / b, |a, b| a / b))
    }

    /// With the sign of `self`. There is no remainder by zero.
    pub fn remainder(&self, other: &Real) -> Option<Real> {
        if self.is_finite() && !other.is_finite() && !other.is_nan() {
            return Some(self.clone());
        }
        let quotient = self.over(other)?;
        let whole = quotient.abs().floor();
        let whole = if quotient < Real::ZERO { whole.negated() } else { whole };
        Some(self.minus(&whole.times(other)))
    }

    pub fn negated(&self) -> Real {
        match self {
            Real::Small(exact) => Real::Small(-exact),
            Real::Big(big) => Real::from_big(-&**big),
            Real::NonFinite(_) => Real::from_f64(-self.sign_as_f64()),
        }
    }

    pub fn abs(&self) -> Real {
        if self.sign_as_f64() < 0.0 { self.negated() } else { self.clone() }
    }

    pub fn floor(&self) -> Real {
        match self {
            Real::Small(exact) => Exact::from(exact.numer().div_euclid(*exact.denom())).into(),
            Real::Big(big) => Real::from_big(big.floor()),
            Real::NonFinite(_) => self.clone(),
        }
    }

    /// The number itself if there is one, and else the nearest of 28 digits. What is too small for
    /// a float is 0. What is too large for one, or not finite, has no number.
    pub fn to_number(&self) -> Option<Number> {
        // A decimal has 28 places, which leave too few digits to a number far below 1.
        if let Real::Small(exact) = self
            && let Some(decimal) = to_decimal(*exact)
            && (to_exact(decimal) == *exact || decimal.abs() > Decimal::new(1, 10))
        {
            return Some(Number::new(decimal));
        }
        let big = self.to_big()?;
        let exact = with_digits(&big, MOST_DIGITS, Big::round);
        let exact = exact.filter(|&number| Real::from(number) == *self);
        exact.or_else(|| with_digits(&big, ROUNDED_DIGITS, Big::round))
    }

    /// The least number of two digits that is not below this one, which is not negative.
    pub fn rounded_up(&self) -> Option<Number> {
        with_digits(&self.to_big()?, 2, Big::ceil)
    }

    /// As [`Real::to_number`], with the strings for what is not finite.
    pub fn to_value(&self) -> Option<Value> {
        match self {
            Real::NonFinite(float) => Some(float.to_value()),
            _ => self.to_number().map(Value::Number),
        }
    }
}

impl Ord for Real {
    fn cmp(&self, other: &Real) -> Ordering {
        match (self, other) {
            (Real::Small(a), Real::Small(b)) => a.cmp(b),
            (Real::NonFinite(a), Real::NonFinite(b)) => a.cmp(b),
            (Real::NonFinite(NonFinite::NegativeInfinity), _) => Ordering::Less,
            (Real::NonFinite(_), _) => Ordering::Greater,
            (_, Real::NonFinite(_)) => other.cmp(self).reverse(),
            _ => self.to_big().cmp(&other.to_big()),
        }
    }
}

impl PartialOrd for Real {
    fn partial_cmp(&self, other: &Real) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

fn widen(exact: Exact) -> Big {
    Big::new_raw((*exact.numer()).into(), (*exact.denom()).into())
}

/// Rounds to a count of significant digits.
fn with_digits(number: &Big, count: u32, round: fn(&Big) -> Big) -> Option<Number> {
    let length = |whole: &BigInt| whole.magnitude().to_string().len() as i32;
    // The number has this many digits before its point, or one more.
    let mut before_point = length(number.numer()) - length(number.denom());
    if number.abs() >= power_of(10, before_point) {
        before_point += 1;
    }
    let exponent = before_point - count as i32;
    let digits = round(&(number / power_of(10, exponent))).to_integer();
    let is_tiny = before_point < -300;
    Number::parse(&format!("{digits}e{exponent}")).or(is_tiny.then_some(Number::ZERO))
}
