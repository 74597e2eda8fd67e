//! Seeded choices that are the same on every machine and in every version of `rand`.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// A sequence of choices.
#[derive(Debug, Clone)]
pub struct Random(Pcg32);

impl Random {
    /// Each `stream` of a seed is a sequence of its own.
    pub fn new(seed: u64, stream: u64) -> Self {
        Random(Pcg32::new(seed, stream))
    }

    /// A number under `bound`, which is from 1 to 2³².
    pub fn below(&mut self, bound: usize) -> usize {
        ((self.0.next_u32() as u64 * bound as u64) >> 32) as usize
    }

    /// The same for any positive bound.
    pub fn below_wide(&mut self, bound: i64) -> i64 {
        ((i128::from(self.0.next_u64()) * i128::from(bound)) >> 64) as i64
    }

    /// A number under `bound`, and more often a small one.
    pub fn small(&mut self, bound: usize) -> usize {
        self.below(bound).min(self.below(bound))
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// One of the items, of which there must be some.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// Puts the items in any order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|at| items.swap(at, self.below(at + 1)));
    }

    /// A position in `weights`, as likely as its weight.
    pub fn weighted(&mut self, weights: &[u32]) -> usize {
        let total: u128 = weights.iter().map(|&weight| u128::from(weight)).sum();
        let mut rest = (u128::from(self.0.next_u64()) * total) >> 64;
        for (position, &weight) in weights.iter().enumerate() {
            match rest.checked_sub(weight.into()) {
                Some(less) => rest = less,
                None => return position,
            }
        }
        0
    }
}
