//! Rows of value numbers that passed or failed, and the sets of values that no passing row has.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use itertools::Itertools;

/// A value number for each column.
pub(super) type Row = Vec<usize>;

/// Columns with a value each, in the order of the columns.
pub(super) type Cells = Vec<(usize, usize)>;

/// Sets up to this size are all tried. Of larger ones, each failure gives one.
const MOST_ENUMERATED: usize = 3;

/// The steps that one size of set may take for one failure, and that all may take.
const STEPS_EACH: usize = 4_000_000;
const STEPS: usize = 200_000_000;

pub(super) fn holds(row: &Row, cells: &Cells) -> bool {
    cells.iter().all(|&(column, value)| row[column] == value)
}

pub(super) struct Evidence {
    pub passed: Vec<Row>,
    pub failed: Vec<Row>,
    /// The columns that are not the same in every row, with how many values each has.
    pub varying: Vec<(usize, usize)>,
    /// For each value of a failing row, the rows that have it.
    holders: IndexMap<(usize, usize), Holders>,
}

#[derive(Clone)]
struct Holders {
    passed: FixedBitSet,
    failed: FixedBitSet,
}

/// Sets of values that no passing row has, by the failing rows that have them.
pub(super) type Suspects = IndexMap<FixedBitSet, Vec<Cells>>;

impl Evidence {
    pub fn new(passed: Vec<Row>, failed: Vec<Row>) -> Evidence {
        let width = failed.first().map_or(0, Vec::len);
        let size =
            |column: usize| passed.iter().chain(&failed).map(|row| row[column]).unique().count();
        let varying: Vec<_> = (0..width).map(|c| (c, size(c))).filter(|&(_, n)| n > 1).collect();
        let none = Holders {
            passed: FixedBitSet::with_capacity(passed.len()),
            failed: FixedBitSet::with_capacity(failed.len()),
        };
        let mut holders = IndexMap::new();
        for &(column, _) in &varying {
            for (at, row) in failed.iter().enumerate() {
                holders
                    .entry((column, row[column]))
                    .or_insert_with(|| none.clone())
                    .failed
                    .insert(at);
            }
            for (at, row) in passed.iter().enumerate() {
                holders.entry((column, row[column])).and_modify(|rows| rows.passed.insert(at));
            }
        }
        Evidence { passed, failed, varying, holders }
    }

    /// The suspects within one failing row. There is always one, unless an equal row passed.
    pub fn suspects(&self, failure: usize, spent: &mut usize) -> Suspects {
        let row = &self.failed[failure];
        let values: Cells = self.varying.iter().map(|&(column, _)| (column, row[column])).collect();
        let words = (self.passed.len() + self.failed.len()) / 64 + 1;
        let mut found = Suspects::new();
        let mut sets = 1usize;
        for size in 0..=MOST_ENUMERATED.min(values.len()) {
            let steps = sets.saturating_mul(words);
            if size > 1 && (steps > STEPS_EACH || *spent > STEPS) {
                break;
            }
            *spent += steps;
            self.enumerate(&values, size, &mut Cells::new(), &self.everyone(), &mut found);
            sets = sets.saturating_mul(values.len() - size) / (size + 1);
        }
        let (cells, failed) = self.pare_down(values);
        let alike = found.entry(failed).or_default();
        if !alike.contains(&cells) {
            alike.push(cells);
        }
        found
    }

    fn everyone(&self) -> Holders {
        let all = |rows: &[Row]| (0..rows.len()).collect();
        Holders { passed: all(&self.passed), failed: all(&self.failed) }
    }

    fn enumerate(
        &self,
        rest: &[(usize, usize)],
        more: usize,
        cells: &mut Cells,
        rows: &Holders,
        found: &mut Suspects,
    ) {
        if more == 0 {
            if rows.passed.is_clear() {
                found.entry(rows.failed.clone()).or_default().push(cells.clone());
            }
            return;
        }
        for (at, cell) in rest.iter().enumerate() {
            let holders = &self.holders[cell];
            if more > 1 || rows.passed.is_disjoint(&holders.passed) {
                cells.push(*cell);
                self.enumerate(&rest[at + 1..], more - 1, cells, &rows.and(holders), found);
                cells.pop();
            }
        }
    }

    /// Drops every value that no passing row needs ruled out, the rarest among failures first.
    fn pare_down(&self, mut values: Cells) -> (Cells, FixedBitSet) {
        values.sort_by_cached_key(|cell| self.holders[cell].failed.count_ones(..));
        let mut later = vec![self.everyone()];
        for cell in values.iter().rev() {
            later.extend(later.last().map(|rows| rows.and(&self.holders[cell])));
        }
        let (mut kept, mut rows) = (Cells::new(), self.everyone());
        for (cell, later) in values.into_iter().zip(later.iter().rev().skip(1)) {
            if !rows.passed.is_disjoint(&later.passed) {
                rows = rows.and(&self.holders[&cell]);
                kept.push(cell);
            }
        }
        kept.sort_unstable();
        (kept, rows.failed)
    }
}

impl Holders {
    fn and(&self, other: &Holders) -> Holders {
        let mut both = self.clone();
        both.passed.intersect_with(&other.passed);
        both.failed.intersect_with(&other.failed);
        both
    }
}
