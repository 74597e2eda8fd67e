//! Numbers a group's combinations without gaps, so that tables need no index of their own.
//!
//! This is the combinatorial number system, widened to columns of several values: a combination's
//! number is a sum with one term for each of its cells.

use std::ops::Range;

use crate::logic::{Domain, Index};
use crate::options::MAX_STRENGTH;

pub(super) const MAX_CELLS: usize = MAX_STRENGTH as usize;

/// Values for a few columns.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Combination {
    cells: [(usize, Index); MAX_CELLS],
    len: usize,
}

impl Combination {
    pub fn push(&mut self, column: usize, value: Index) {
        self.cells[self.len] = (column, value);
        self.len += 1;
    }

    pub fn cells(&self) -> &[(usize, Index)] {
        &self.cells[..self.len]
    }

    /// Whether the two share a cell.
    pub fn meets(&self, other: &Combination) -> bool {
        self.cells().iter().any(|cell| other.cells().contains(cell))
    }
}

/// What a column adds to a combination's number: `start + value * stride`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Term {
    pub column: u32,
    pub owed: u32,
    pub start: u32,
    pub stride: u32,
}

/// A row's combinations through one column that differ only in one other column.
pub(super) struct Run<'a> {
    /// The term of the column that all of them pass through.
    pub pivot: Term,
    /// The other columns that all of them share, and the sum of their terms.
    pub shared: &'a [usize],
    pub base: usize,
    /// One term for each combination. At strength 1 it names the pivot's column and adds nothing.
    pub varying: &'a [Term],
}

impl Run<'_> {
    /// The base with the pivot's term added, unless the value owes nothing.
    pub fn base_with(&self, value: Index) -> Option<usize> {
        let Term { owed, start, stride, .. } = self.pivot;
        if (value as u32) < owed {
            Some(self.base + (start + value as u32 * stride) as usize)
        } else {
            None
        }
    }

    /// Visits the term and the column of each varying cell that holds an owed value.
    ///
    /// The macro runs this unoptimised, where an iterator would cost several calls a turn.
    #[inline(always)]
    pub fn each(&self, row: &[Index], mut visit: impl FnMut(usize, usize)) {
        let mut terms = self.varying;
        while let [term, rest @ ..] = terms {
            let value = row[term.column as usize] as u32;
            if value < term.owed {
                visit((term.start + value * term.stride) as usize, term.column as usize);
            }
            terms = rest;
        }
    }

    pub fn steps(&self) -> u64 {
        self.varying.len() as u64 + 4
    }
}

#[derive(Debug)]
pub(super) struct Numbering {
    pub columns: Vec<usize>,
    pub strength: usize,
    /// `terms[n][position]` applies where `n` of the combination's columns come earlier.
    terms: Vec<Vec<Term>>,
    len: usize,
}

impl Numbering {
    /// The group has at most [`MAX_COMBINATIONS`](super::MAX_COMBINATIONS) combinations.
    pub fn new(columns: Vec<usize>, strength: usize, domains: &[Domain]) -> Self {
        let mut terms = vec![Vec::with_capacity(columns.len()); strength];
        // `counts[n]`: the combinations of `n` cells in the columns so far that can be finished.
        let mut counts = [0; MAX_CELLS + 1];
        counts[0] = 1;
        for (position, &column) in columns.iter().enumerate() {
            let owed = u32::from(domains[column].owed);
            for level in (0..strength).rev() {
                let (start, stride) = (counts[level + 1], counts[level]);
                terms[level].push(Term { column: column as u32, owed, start, stride });
                if columns.len() - position >= strength - level {
                    counts[level + 1] += owed * stride;
                }
            }
        }
        Numbering { columns, strength, terms, len: counts[strength] as usize }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// How many ways there are to begin a combination that ends at `position`. These *stems* are
    /// numbered like combinations of one cell fewer.
    pub fn stems(&self, position: usize) -> usize {
        self.terms[self.strength - 1][position].stride as usize
    }

    /// The numbers of the combinations whose last column is at `position`.
    pub fn ending_at(&self, position: usize) -> Range<usize> {
        let Term { owed, start, stride, .. } = self.terms[self.strength - 1][position];
        start as usize..(start + owed * stride) as usize
    }

    pub fn combination(&self, number: usize) -> Combination {
        self.decode(number, self.strength)
    }

    pub fn stem(&self, number: usize) -> Combination {
        self.decode(number, self.strength - 1)
    }

    fn decode(&self, number: usize, cells: usize) -> Combination {
        let mut rest = number as u32;
        let mut combination = Combination::default();
        for terms in self.terms[..cells].iter().rev() {
            let term = terms[terms.partition_point(|term| term.start <= rest) - 1];
            rest -= term.start;
            combination.push(term.column as usize, (rest / term.stride) as Index);
            rest %= term.stride;
        }
        combination
    }

    /// Visits the row's combinations that hold the column at `pivot` and otherwise only positions
    /// before `end`, which is at least `pivot`.
    pub fn runs(&self, row: &[Index], pivot: usize, end: usize, visit: &mut impl FnMut(Run)) {
        if self.strength == 1 {
            let pivot = self.terms[0][pivot];
            let nothing = Term { owed: u32::MAX, start: 0, stride: 0, ..pivot };
            return visit(Run { pivot, shared: &[], base: 0, varying: &[nothing] });
        }
        let mut walk = Walk { terms: &self.terms, row, pivot, shared: [0; MAX_CELLS], visit };
        walk.choose(self.strength - 2, end, 0, self.strength - 1);
    }
}

struct Walk<'a, F> {
    terms: &'a [Vec<Term>],
    row: &'a [Index],
    pivot: usize,
    shared: [usize; MAX_CELLS],
    visit: &'a mut F,
}

impl<F: FnMut(Run)> Walk<'_, F> {
    /// Picks `left` more shared columns before `end`, from the last to the first. `pivot_level`
    /// drops by one for each that comes after the pivot.
    fn choose(&mut self, left: usize, end: usize, base: usize, pivot_level: usize) {
        let Walk { terms, pivot, .. } = *self;
        if left == 0 {
            let shared = &self.shared[..terms.len() - 2];
            let varying = &terms[0][..if end < pivot { end } else { pivot }];
            (self.visit)(Run { pivot: terms[pivot_level][pivot], shared, base, varying });
            if end > pivot + 1 {
                let varying = &terms[1][pivot + 1..end];
                (self.visit)(Run { pivot: terms[0][pivot], shared, base, varying });
            }
            return;
        }
        for position in (left..end).filter(|&position| position != pivot) {
            let after_pivot = usize::from(position > pivot);
            let term = terms[left + after_pivot][position];
            let value = u32::from(self.row[term.column as usize]);
            if value < term.owed {
                self.shared[left - 1] = term.column as usize;
                let base = base + (term.start + value * term.stride) as usize;
                self.choose(left - 1, position, base, pivot_level - after_pivot);
            }
        }
    }
}
