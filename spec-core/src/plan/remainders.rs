//! The values that tell `x % 400 == 0` from the same with another divisor.

use num_traits::{CheckedDiv, CheckedMul, Signed, Zero};

use crate::expr::{Cond, Num, Operator, Relation};
use crate::value::Exact;

/// A wrong divisor that is too large is most likely the right one times some of these.
const SMALL_FACTORS: [i128; 3] = [2, 3, 5];

/// Divisors are taken apart up to this factor. What is left counts as one more.
const LARGEST_FACTOR: i128 = 1_000;

/// A remainder by a written number that is compared with another.
pub(super) struct Remainder<'a> {
    pub rest: &'a Num,
    dividend: &'a Num,
    /// Above zero.
    pub divisor: Exact,
    pub mark: Exact,
}

impl<'a> Remainder<'a> {
    pub fn of(sides: &'a [Num; 2]) -> Option<Self> {
        let ([rest, Num::Constant(Some(mark))] | [Num::Constant(Some(mark)), rest]) = sides else {
            return None;
        };
        let Num::Binary(Operator::Remainder, parts) = rest else { return None };
        let [dividend, Num::Constant(Some(divisor))] = &**parts else { return None };
        (!divisor.is_zero()).then(|| Remainder {
            rest,
            dividend,
            divisor: divisor.abs(),
            mark: *mark,
        })
    }

    /// Says that the comparison is on its boundary, but would not be with a multiple of the divisor:
    /// 400 for `% 400`, and not 0 or 4000. There is one for each small factor.
    pub fn against_multiples(&self) -> Vec<Cond> {
        let larger = SMALL_FACTORS.iter().filter_map(|&by| self.divisor.checked_mul(&by.into()));
        let is_on = self.is(Relation::Equal);
        larger.map(|by| Cond::All(vec![is_on.clone(), self.is_on_with(by).negated()])).collect()
    }

    /// Says that it is off its boundary, but would be on it with a part of the divisor: the
    /// remainder 2 for `% 4`. There is one for each prime factor of the divisor, in steps.
    pub fn against_parts(&self, step: Exact) -> Vec<Cond> {
        let steps = self.divisor.checked_div(&step).filter(Exact::is_integer);
        let parts = prime_factors(steps.map_or(1, |steps| steps.to_integer())).into_iter();
        let parts = parts.filter_map(|by| self.divisor.checked_div(&by.into()));
        let is_off = self.is(Relation::Unequal);
        let parts = parts.filter(|&part| part > step);
        parts.map(|part| Cond::All(vec![is_off.clone(), self.is_on_with(part)])).collect()
    }

    fn is(&self, relation: Relation) -> Cond {
        Cond::compare(self.rest.clone(), relation, Num::constant(self.mark))
    }

    fn is_on_with(&self, divisor: Exact) -> Cond {
        let sides = [self.dividend.clone().minus(Num::constant(self.mark)), Num::constant(divisor)];
        Cond::compare(
            Num::Binary(Operator::Remainder, sides.into()),
            Relation::Equal,
            Num::constant(0),
        )
    }
}

fn prime_factors(mut number: i128) -> Vec<i128> {
    let mut factors = Vec::new();
    for factor in 2..=LARGEST_FACTOR.min(number) {
        factors.extend((number % factor == 0).then_some(factor));
        while number % factor == 0 {
            number /= factor;
        }
    }
    factors.extend((number > 1).then_some(number));
    factors
}
