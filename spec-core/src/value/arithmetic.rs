//! Exact arithmetic with a short cut for small numbers, since 128-bit division is done in software.

use num_integer::Integer;
use num_traits::{CheckedAdd, CheckedMul, Zero};

use super::number::Exact;

/// Rounds down. The divisor is positive.
pub(crate) fn quotient(number: i128, divisor: i128) -> i128 {
    match (i64::try_from(number), i64::try_from(divisor)) {
        (_, Ok(1)) => number,
        (Ok(number), Ok(divisor)) => number.div_euclid(divisor).into(),
        _ => number.div_euclid(divisor),
    }
}

/// `None` on overflow.
#[inline]
pub(crate) fn times(a: i128, b: i128) -> Option<i128> {
    // The macro runs this unoptimised, where `try_from` would cost more than it saves.
    if a as i64 as i128 == a && b as i64 as i128 == b {
        Some((a as i64 as i128).wrapping_mul(b as i64 as i128))
    } else {
        a.checked_mul(b)
    }
}

/// Of two numbers that are not negative.
pub(crate) fn gcd(a: i128, b: i128) -> i128 {
    match (u64::try_from(a), u64::try_from(b)) {
        (Ok(a), Ok(b)) => a.gcd(&b).into(),
        _ => a.gcd(&b),
    }
}

pub(crate) fn sum(a: Exact, b: Exact) -> Option<Exact> {
    match (small(a), small(b)) {
        _ if a.is_zero() => Some(b),
        _ if b.is_zero() => Some(a),
        (Some([a, under_a]), Some([b, under_b])) => {
            Some(reduced(a * under_b + b * under_a, under_a * under_b))
        }
        _ => a.checked_add(&b),
    }
}

pub(crate) fn product(a: Exact, b: Exact) -> Option<Exact> {
    match (small(a), small(b)) {
        (Some([a, under_a]), Some([b, under_b])) => Some(reduced(a * b, under_a * under_b)),
        _ => a.checked_mul(&b),
    }
}

/// The numerator and denominator, if a sum of two products of such numbers cannot overflow.
fn small(number: Exact) -> Option<[i128; 2]> {
    let parts = [*number.numer(), *number.denom()];
    parts.iter().all(|&part| i64::try_from(part).is_ok()).then_some(parts)
}

fn reduced(numerator: i128, denominator: i128) -> Exact {
    let common = if denominator == 1 { 1 } else { gcd(numerator.abs(), denominator) };
    Exact::new_raw(quotient(numerator, common), quotient(denominator, common))
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn the_short_cuts_agree_with_the_library_at_the_edges_of_small() {
        let edge = i128::from(i64::MAX);
        let sizes = [1, 2, 6, 100, edge, edge + 1, edge + 2, 1 << 100];
        let numerators = sizes.into_iter().flat_map(|size| [size, -size]).chain([0]);
        let numbers = iproduct!(numerators, sizes).map(|(over, under)| Exact::new(over, under));
        for (a, b) in iproduct!(numbers.clone(), numbers) {
            let raw = |number: Option<Exact>| number.map(Exact::into_raw);
            assert_eq!(raw(sum(a, b)), raw(a.checked_add(&b)), "{a} + {b}");
            assert_eq!(raw(product(a, b)), raw(a.checked_mul(&b)), "{a} * {b}");
            assert_eq!(times(*a.numer(), *b.numer()), a.numer().checked_mul(b.numer()));
            assert_eq!(quotient(*a.numer(), *b.denom()), a.numer().div_euclid(*b.denom()));
        }
    }
}
