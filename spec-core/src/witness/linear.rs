//! Linear forms over integer variables. Arithmetic that overflows gives `None`.

use num_traits::Zero;

use crate::value::Exact;
use crate::value::arithmetic::{gcd, product, quotient, sum, times};

pub(super) type Var = usize;

/// A sum of multiples of variables, and a constant.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Linear {
    /// Sorted by variable, with no zero among them.
    pub terms: Vec<(Var, Exact)>,
    pub constant: Exact,
}

/// Says that the sum of the terms is at most the limit.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Inequality {
    /// Sorted by variable, with no zero and no common factor.
    pub terms: Vec<(Var, i128)>,
    pub limit: i128,
}

/// The values that a variable may take. The ends of `i128` stand for open sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Bounds {
    pub low: i128,
    pub high: i128,
}

impl Bounds {
    pub const OPEN: Bounds = Bounds { low: i128::MIN, high: i128::MAX };

    pub fn at(value: i128) -> Bounds {
        Bounds { low: value, high: value }
    }

    pub fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// What lies in both.
    pub fn within(self, other: Bounds) -> Bounds {
        Bounds { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// The least bounds that hold both.
    pub fn hull(self, other: Bounds) -> Bounds {
        Bounds { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn nearest(self, wanted: i128) -> i128 {
        wanted.max(self.low).min(self.high)
    }

    /// Narrows to `factor * x <= limit`.
    pub fn narrow(&mut self, factor: i128, limit: i128) {
        if factor > 0 {
            self.high = self.high.min(quotient(limit, factor));
        } else {
            self.low = self.low.max(quotient(limit, -factor).saturating_neg());
        }
    }
}

impl Linear {
    pub fn constant(constant: Exact) -> Linear {
        Linear { terms: Vec::new(), constant }
    }

    pub fn variable(var: Var, factor: Exact) -> Linear {
        Linear { terms: vec![(var, factor)], constant: Exact::zero() }
    }

    pub fn as_constant(&self) -> Option<Exact> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn times(&self, factor: Exact) -> Option<Linear> {
        if factor.is_zero() {
            return Some(Linear::default());
        }
        let terms = self.terms.iter().map(|(var, own)| Some((*var, product(*own, factor)?)));
        Some(Linear {
            terms: terms.collect::<Option<_>>()?,
            constant: product(self.constant, factor)?,
        })
    }

    pub fn negated(&self) -> Option<Linear> {
        let negate =
            |number: &Exact| Some(Exact::new_raw(number.numer().checked_neg()?, *number.denom()));
        let terms = self.terms.iter().map(|(var, factor)| Some((*var, negate(factor)?)));
        Some(Linear { terms: terms.collect::<Option<_>>()?, constant: negate(&self.constant)? })
    }

    pub fn plus(&self, other: &Linear) -> Option<Linear> {
        let mut terms = Vec::with_capacity(self.terms.len() + other.terms.len());
        terms.extend_from_slice(&self.terms);
        Linear { terms, ..*self }.into_sum(other)
    }

    /// The same as `plus`, without a copy.
    pub fn into_sum(self, other: &Linear) -> Option<Linear> {
        let terms = merge(self.terms, &other.terms, sum)?;
        Some(Linear { terms, constant: sum(self.constant, other.constant)? })
    }

    pub fn minus(&self, other: &Linear) -> Option<Linear> {
        self.plus(&other.negated()?)
    }

    /// The least number that makes every factor whole.
    pub fn denominator(&self) -> Option<i128> {
        let mut factors = self.terms.iter().map(|(_, factor)| factor);
        factors.try_fold(*self.constant.denom(), |all, factor| match *factor.denom() {
            1 => Some(all),
            own => all.checked_mul(quotient(own, gcd(all, own))),
        })
    }

    /// Says that this is at most zero, or below it.
    pub fn at_most_zero(&self, is_strict: bool) -> Option<Inequality> {
        let denominator = self.denominator()?;
        let whole = |number: &Exact| times(*number.numer(), quotient(denominator, *number.denom()));
        let terms = self.terms.iter().map(|(var, factor)| Some((*var, whole(factor)?)));
        let limit = whole(&self.constant)?.checked_neg()?.checked_sub(is_strict.into())?;
        Inequality::new(terms.collect::<Option<_>>()?, limit)
    }
}

impl Inequality {
    pub fn new(terms: Vec<(Var, i128)>, limit: i128) -> Option<Inequality> {
        let mut row = Inequality { terms, limit };
        row.divide_out().map(|()| row)
    }

    /// Dividing out the common factor rounds the limit down, which is right for integers.
    pub fn divide_out(&mut self) -> Option<()> {
        let mut common: i128 = 0;
        for &(_, factor) in &self.terms {
            let size = factor.checked_abs()?;
            common = if common == 1 || size == 1 { 1 } else { gcd(size, common) };
        }
        if common > 1 {
            self.terms.iter_mut().for_each(|(_, factor)| *factor = quotient(*factor, common));
            self.limit = quotient(self.limit, common);
        }
        Some(())
    }

    pub fn factor(&self, var: Var) -> i128 {
        self.terms.iter().find(|term| term.0 == var).map_or(0, |term| term.1)
    }

    pub fn sum_at(&self, point: &[i128]) -> Option<i128> {
        let add =
            |sum: i128, &(var, factor): &(Var, i128)| sum.checked_add(times(factor, point[var])?);
        self.terms.iter().try_fold(0, add)
    }

    pub fn holds_at(&self, point: &[i128]) -> bool {
        self.sum_at(point).is_some_and(|sum| sum <= self.limit)
    }

    /// Whether it holds everywhere, or nowhere, within the bounds.
    pub fn within(&self, bounds: &[Bounds]) -> Option<bool> {
        if self.extreme(bounds, true).is_some_and(|highest| highest <= self.limit) {
            return Some(true);
        }
        self.extreme(bounds, false).filter(|&lowest| lowest > self.limit).map(|_| false)
    }

    /// The highest or the lowest that the sum gets within the bounds, if they limit it.
    fn extreme(&self, bounds: &[Bounds], is_highest: bool) -> Option<i128> {
        let mut sum: i128 = 0;
        for &(var, factor) in &self.terms {
            let end = if (factor > 0) == is_highest { bounds[var].high } else { bounds[var].low };
            if end == i128::MAX || end == i128::MIN {
                return None;
            }
            sum = sum.checked_add(times(factor, end)?)?;
        }
        Some(sum)
    }

    /// `own` times this, plus `theirs` times the other.
    pub fn combined(&self, own: i128, other: &Inequality, theirs: i128) -> Option<Inequality> {
        let mut terms = Vec::with_capacity(self.terms.len() + other.terms.len());
        for &(var, factor) in &self.terms {
            terms.push((var, times(factor, own)?));
        }
        let add = |ours: i128, factor: i128| ours.checked_add(times(factor, theirs)?);
        Some(Inequality {
            terms: merge(terms, &other.terms, add)?,
            limit: times(self.limit, own)?.checked_add(times(other.limit, theirs)?)?,
        })
    }
}

fn merge<T: Copy + Zero>(
    mut merged: Vec<(Var, T)>,
    right: &[(Var, T)],
    add: impl Fn(T, T) -> Option<T>,
) -> Option<Vec<(Var, T)>> {
    for &(var, factor) in right {
        match merged.binary_search_by_key(&var, |term| term.0) {
            Ok(at) => merged[at].1 = add(merged[at].1, factor)?,
            Err(at) => merged.insert(at, (var, add(T::zero(), factor)?)),
        }
    }
    merged.retain(|(_, factor)| !factor.is_zero());
    Some(merged)
}
