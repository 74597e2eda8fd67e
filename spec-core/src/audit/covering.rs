//! Keeps enough of a table's valid rows to count what they all cover.
//!
//! A small table is kept whole. In a large one nearly every row repeats combinations of earlier
//! rows, and such a row is dropped, since it changes no count.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::cover::{Problem, Row};
use crate::error::Note;

/// Once the kept rows take this many bytes, a row is added only if it has a new combination.
const THINNED_FROM: usize = 16 << 20;
/// Past this many bytes, the audit gives up.
const MAX_BYTES: usize = 400 << 20;

/// What a row takes beside its values: its header, its place in the set, and those in the recount.
const ROW_OVERHEAD: usize = 110;

/// A row with more combinations is kept unseen. It is a wide one, and a table has few of those.
const MOST_IN_ROW: usize = 5_000;
const MOST_SEEN: usize = 3_000_000;

pub(super) struct CoveringRows<'p> {
    problem: &'p Problem,
    rows: IndexSet<Row, FxBuildHasher>,
    row_bytes: usize,
    /// The rows of sub-models count as values, so with those each different row matters.
    keeps_all: bool,
    /// The combinations in the kept rows, each as one number. The values of all columns are
    /// numbered from 1, and those of a combination are that number's digits.
    seen: FxHashSet<u128>,
    /// The digit of each column's first value, and last the base, which is above every digit.
    digits: Vec<u128>,
}

impl<'p> CoveringRows<'p> {
    pub fn new(problem: &'p Problem, keeps_all: bool) -> Self {
        let mut digits = vec![1];
        for (at, column) in problem.columns.iter().enumerate() {
            digits.push(digits[at] + u128::from(column.owed));
        }
        let width = problem.columns.len();
        // The recount may also give each row a bit for each value, in up to four bytes a column.
        let bit_bytes = (digits[width] as usize / 8).min(4 * width);
        let row_bytes = ROW_OVERHEAD + 2 * width + bit_bytes;
        let (rows, seen) = Default::default();
        CoveringRows { problem, rows, row_bytes, keeps_all, seen, digits }
    }

    pub fn add(&mut self, row: Row) -> Result<(), Note> {
        let bytes = self.rows.len() * self.row_bytes;
        if bytes < THINNED_FROM || self.keeps_all || self.may_cover_more(&row) {
            self.rows.insert(row);
        }
        if bytes > MAX_BYTES {
            let count = self.rows.len();
            let message = format!(
                "{count} of the table's rows count for its coverage, which is over the limit of 400 MiB"
            );
            return Err(Note::unplaced(message, "lower the strength, or audit fewer rows"));
        }
        Ok(())
    }

    pub fn into_rows(self) -> Vec<Row> {
        self.rows.into_iter().collect()
    }

    /// False only if each of the row's combinations is in a row that is kept.
    fn may_cover_more(&mut self, row: &Row) -> bool {
        let problem = self.problem;
        let mut is_new = false;
        for group in &problem.groups {
            let owed = group.columns.iter().filter(|&&at| row[at] < problem.columns[at].owed);
            let cells: Vec<u128> = owed.map(|&at| self.digits[at] + u128::from(row[at])).collect();
            is_new |=
                has_too_many(cells.len(), group.strength) || self.record(0, &cells, group.strength);
        }
        is_new
    }

    /// Records each combination that adds `left` of the cells to `start`, and tells if any is new.
    fn record(&mut self, start: u128, cells: &[u128], left: usize) -> bool {
        if left == 0 {
            let has_room = self.seen.len() < MOST_SEEN;
            return if has_room { self.seen.insert(start) } else { !self.seen.contains(&start) };
        }
        let base = self.digits[self.problem.columns.len()];
        let mut is_new = false;
        for at in 0..(cells.len() + 1).saturating_sub(left) {
            let longer = start.checked_mul(base).and_then(|start| start.checked_add(cells[at]));
            is_new |= longer.is_none_or(|longer| self.record(longer, &cells[at + 1..], left - 1));
        }
        is_new
    }
}

/// Whether there are more than [`MOST_IN_ROW`] ways to pick `strength` of so many cells.
fn has_too_many(cells: usize, strength: usize) -> bool {
    let mut ways = 1;
    (0..strength.min(cells.saturating_sub(strength))).any(|picked| {
        ways = ways * (cells - picked) / (picked + 1);
        ways > MOST_IN_ROW
    })
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::cover::FOREIGN;
    use crate::cover::samples::plain;
    use crate::coverage::recount;

    #[test]
    fn the_rows_that_are_dropped_change_no_count() {
        let problem = plain(&[9, 8, 7, 6], 2);
        let all =
            iproduct!(0..8, [0, 1, 5, FOREIGN], 0..7, 0..6).map(|it| vec![it.0, it.1, it.2, it.3]);
        let all: Vec<Row> = all.collect();
        let mut covering = CoveringRows::new(&problem, false);
        let kept: Vec<Row> =
            all.iter().filter(|row| covering.may_cover_more(row)).cloned().collect();
        let count = |rows| recount(&mut problem.solver(), &problem.groups, rows, 1_000).unwrap();
        assert_eq!(count(&kept), count(&all));
        assert!(kept.len() * 5 < all.len(), "{}", kept.len());
    }
}
