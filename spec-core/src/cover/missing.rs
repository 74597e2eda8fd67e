//! The combinations that end in one column and that no row holds yet.

use super::numbering::{Combination, Numbering};
use super::plan::Plan;
use crate::logic::Index;

const BITS: usize = u32::BITS as usize;

/// One group's share: for each stem, a bit for each of the column's values.
struct Table<'a> {
    group: &'a Numbering,
    position: usize,
    bits: Vec<u32>,
}

pub(super) struct Missing<'a> {
    column: usize,
    owed: usize,
    /// The words that a stem's bits take.
    words: usize,
    tables: Vec<Table<'a>>,
    pub len: usize,
    pub steps: u64,
}

/// How far [`Missing::pop`] has come.
#[derive(Default)]
pub(super) struct Cursor {
    table: usize,
    word: usize,
}

impl<'a> Missing<'a> {
    pub fn all(plan: &'a Plan, column: usize, owed: usize) -> Self {
        let words = owed.div_ceil(BITS);
        let mut values = vec![u32::MAX; words];
        values[words - 1] >>= words * BITS - owed;
        let tables = plan.places[column].iter().map(|&(group, position)| {
            let group = &plan.groups[group];
            Table { group, position, bits: values.repeat(group.stems(position)) }
        });
        let tables: Vec<Table> = tables.filter(|table| !table.bits.is_empty()).collect();
        let len = tables.iter().map(|table| table.bits.len() / words * owed).sum();
        Missing { column, owed, words, tables, len, steps: 0 }
    }

    /// Adds to each value's gain the combinations that it would cover in this row.
    pub fn add_gains(&mut self, row: &[Index], gains: &mut [u32]) {
        let words = self.words;
        for Table { group, position, bits } in &self.tables {
            let bits = &bits[..];
            group.runs(row, *position, *position, &mut |run| {
                self.steps += run.steps() * words as u64;
                run.each(row, |offset, _| {
                    let mut word = 0;
                    while word < words {
                        let mut values = bits[(run.base + offset) * words + word];
                        while values != 0 {
                            gains[word * BITS + values.trailing_zeros() as usize] += 1;
                            values &= values - 1;
                        }
                        word += 1;
                    }
                });
            });
        }
    }

    /// A value that is missing with every stem of the row, at or soon after `start`.
    pub fn perfect_value(&mut self, row: &[Index], start: usize) -> Option<usize> {
        let mut stems: Vec<&[u32]> = Vec::new();
        for Table { group, position, bits } in &self.tables {
            group.runs(row, *position, *position, &mut |run| {
                run.each(row, |offset, _| stems.push(&bits[(run.base + offset) * self.words..]));
            });
        }
        let (first, others) = stems.split_first()?;
        (start / BITS..self.words).chain(0..start / BITS).find_map(|word| {
            self.steps += stems.len() as u64;
            let values = others.iter().fold(first[word], |values, stem| values & stem[word]);
            (values != 0).then(|| word * BITS + values.trailing_zeros() as usize)
        })
    }

    /// Strikes out what the row holds.
    pub fn strike(&mut self, row: &[Index]) {
        let value = usize::from(row[self.column]);
        if value >= self.owed || self.len == 0 {
            return;
        }
        let (words, word, shift) = (self.words, value / BITS, value % BITS);
        for Table { group, position, bits } in &mut self.tables {
            let bits = &mut bits[..];
            group.runs(row, *position, *position, &mut |run| {
                self.steps += run.steps();
                let mut struck = 0;
                run.each(row, |offset, _| {
                    let values = &mut bits[(run.base + offset) * words + word];
                    struck += (*values >> shift) & 1;
                    *values &= !(1 << shift);
                });
                self.len -= struck as usize;
            });
        }
    }

    /// Takes out the next combination. Its last cell is in this column.
    pub fn pop(&mut self, cursor: &mut Cursor) -> Option<Combination> {
        while self.len > 0 {
            let table = self.tables.get_mut(cursor.table)?;
            let Some(skipped) = table.bits[cursor.word..].iter().position(|&bits| bits != 0) else {
                *cursor = Cursor { table: cursor.table + 1, word: 0 };
                continue;
            };
            cursor.word += skipped;
            let values = &mut table.bits[cursor.word];
            let value = cursor.word % self.words * BITS + values.trailing_zeros() as usize;
            *values &= *values - 1;
            self.len -= 1;
            let mut combination = table.group.stem(cursor.word / self.words);
            combination.push(self.column, value as Index);
            return Some(combination);
        }
        None
    }
}
