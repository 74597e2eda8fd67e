//! Which totals a sum of several coarse terms can have. Bounds alone do not see the gaps, such as
//! that no choice of prices that end in 99 adds up to a round 100.

use crate::value::arithmetic::times;
use crate::witness::linear::Bounds;

const BITS: usize = u64::BITS as usize;

/// The most operations on words for one sum.
const MOST_WORK: usize = 100_000;

/// The totals above the least, as bits.
pub(super) struct Totals {
    words: Vec<u64>,
    /// The operations on words that it took.
    pub work: usize,
}

impl Totals {
    /// Those up to `most`, where each term is a size and how often it may be added. There are none
    /// if that would take long.
    pub fn of(terms: &[(i128, i128)], most: i128) -> Option<Totals> {
        // Any count up to 11 is a sum of some of 1, 2, 4 and 4.
        let mut shifts = Vec::new();
        for &(size, mut left) in terms {
            let mut count = 1;
            while left > 0 && times(size, count.min(left))? <= most {
                shifts.push(usize::try_from(size * count.min(left)).ok()?);
                (left, count) = (left - count, 2 * count);
            }
        }
        let length = usize::try_from(most).ok()? / BITS + 1;
        let work = length.checked_mul(shifts.len() + 1).filter(|&work| work <= MOST_WORK)?;
        let mut words = vec![0_u64; length];
        words[0] = 1;
        for shift in shifts {
            let (far, near) = (shift / BITS, shift % BITS);
            for at in (far..length).rev() {
                let carried =
                    if near > 0 && at > far { words[at - far - 1] >> (BITS - near) } else { 0 };
                words[at] |= words[at - far] << near | carried;
            }
        }
        Some(Totals { words, work })
    }

    /// The least and the greatest of them within the bounds, which end at `most` or before.
    pub fn within(&self, Bounds { low, high }: Bounds) -> Option<Bounds> {
        let has =
            |&total: &i128| self.words[total as usize / BITS] >> (total as usize % BITS) & 1 == 1;
        let mut totals = (low..=high).filter(has);
        let low = totals.next()?;
        Some(Bounds { low, high: totals.next_back().unwrap_or(low) })
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;

    #[test]
    fn they_are_those_of_every_choice() {
        let sizes = iproduct!([3, 64, 70], [1, 5, 11], [0, 63, 200, 900]);
        for (size, count, most) in sizes {
            let terms = [(size, count), (99, 2), (128, 1)];
            let all = terms.map(|(size, count)| (0..=count).map(move |times| size * times));
            let all =
                all.into_iter().multi_cartesian_product().map(|it| it.iter().sum()).collect_vec();
            let totals = Totals::of(&terms, most).unwrap();
            for total in 0..=most {
                assert_eq!(totals.within(Bounds::at(total)).is_some(), all.contains(&total));
            }
        }
    }
}
