//! Seeded choices that are the same on every machine and in every version of `rand`.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

#[derive(Debug, Clone)]
pub(crate) struct Random(Pcg32);

impl Random {
    /// Each `stream` of a seed is a sequence of its own.
    pub fn new(seed: u64, stream: u64) -> Self {
        Random(Pcg32::new(seed, stream))
    }

    /// A number under `bound`, which is from 1 to 2³².
    pub fn below(&mut self, bound: usize) -> usize {
        ((self.0.next_u32() as u64 * bound as u64) >> 32) as usize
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
