//! Pairwise arrays that unfold from one row (Meagher and Stevens, 2005).
//!
//! The rows are the *starter* rotated by every number of columns, with every constant added to its
//! values. The last one or two values stand still under that addition. So only one short row has
//! to be searched for, in which each distance between columns shows each difference between values.

use super::binary::binary;
use crate::cover::bound::binary_rows;
use crate::cover::meter::Meter;
use crate::cover::{CoverError, Row};
use crate::logic::Index;
use crate::random::Random;

/// The changes tried on one starter.
const TRIES: usize = 20_000;
/// A change is kept one time in this many for each class that it loses.
const RELUCTANCE: usize = 24;
/// How many more columns than needed a starter may have. Longer ones are easier to find.
const MAX_SURPLUS: usize = 3;

struct Starter {
    cells: Vec<usize>,
    /// How many values move, and how many stand still.
    moving: usize,
    still: usize,
    /// For each distance, how often each class of pairs occurs at it.
    counts: Vec<u32>,
    lacking: usize,
}

/// The smallest array found with fewer than `limit` rows.
pub(super) fn search(
    columns: usize,
    values: usize,
    limit: usize,
    random: &mut Random,
    meter: &mut Meter,
) -> Result<Option<Vec<Row>>, CoverError> {
    let mut best: Option<Vec<Row>> = None;
    for still in [1, 2] {
        for length in (columns..=columns + MAX_SURPLUS).rev() {
            let height =
                length * (values - still) + if still == 1 { 1 } else { binary_rows(length) };
            if height >= best.as_ref().map_or(limit, Vec::len) {
                continue;
            }
            meter.spend((TRIES * length * 2) as u64)?;
            let mut starter = Starter::new(length, values - still, still);
            if !starter.anneal(random) {
                break;
            }
            best = Some(starter.unfold());
        }
    }
    Ok(best)
}

impl Starter {
    /// All zeros, which show only the difference zero.
    fn new(length: usize, moving: usize, still: usize) -> Self {
        let (classes, distances) = (moving + 2 * still, length / 2);
        let mut counts = vec![0; distances * classes];
        counts.iter_mut().step_by(classes).for_each(|count| *count = length as u32);
        Starter {
            cells: vec![0; length],
            moving,
            still,
            counts,
            lacking: distances * (classes - 1),
        }
    }

    fn anneal(&mut self, random: &mut Random) -> bool {
        for _ in 0..TRIES {
            let at = random.below(self.cells.len());
            let (old, lacked) = (self.cells[at], self.lacking);
            self.set(at, random.below(self.moving + self.still));
            if self.lacking == 0 {
                return true;
            }
            if (lacked..self.lacking).any(|_| random.below(RELUCTANCE) > 0) {
                self.set(at, old);
            }
        }
        false
    }

    fn set(&mut self, at: usize, new: usize) {
        let (length, classes) = (self.cells.len(), self.moving + 2 * self.still);
        let old = std::mem::replace(&mut self.cells[at], new);
        for distance in 1..=length / 2 {
            let before = self.cells[(at + length - distance) % length];
            let after = self.cells[(at + distance) % length];
            let first = (distance - 1) * classes;
            self.replace(first, self.class(before, old), self.class(before, new));
            self.replace(first, self.class(old, after), self.class(new, after));
        }
    }

    fn replace(&mut self, first: usize, old: Option<usize>, new: Option<usize>) {
        if let Some(class) = old {
            self.counts[first + class] -= 1;
            self.lacking += usize::from(self.counts[first + class] == 0);
        }
        if let Some(class) = new {
            self.lacking -= usize::from(self.counts[first + class] == 0);
            self.counts[first + class] += 1;
        }
    }

    /// Pairs of one class unfold into each other. Two still values have rows of their own.
    fn class(&self, left: usize, right: usize) -> Option<usize> {
        match (left < self.moving, right < self.moving) {
            (true, true) if left <= right => Some(right - left),
            (true, true) => Some(right + self.moving - left),
            (false, true) => Some(left),
            (true, false) => Some(right + self.still),
            (false, false) => None,
        }
    }

    fn unfold(&self) -> Vec<Row> {
        let (length, moving) = (self.cells.len(), self.moving);
        let mut rows = if self.still == 1 { vec![vec![0; length]] } else { binary(length) };
        rows.iter_mut().flatten().for_each(|cell| *cell += moving as Index);
        for (turn, addend) in itertools::iproduct!(0..length, 0..moving) {
            let turned = self.cells[turn..].iter().chain(&self.cells[..turn]);
            let add = |&cell: &usize| if cell < moving { (cell + addend) % moving } else { cell };
            rows.push(turned.map(|cell| add(cell) as Index).collect());
        }
        rows
    }
}
