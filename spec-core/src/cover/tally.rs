//! Keeps count of the rows that hold each combination while cells change.
//!
//! As in FastCA (Lin et al., ESEC/FSE 2019), what each cell alone covers is kept up to date, so
//! a move is priced without looking at its combinations.

use super::Row;
use super::numbering::{Combination, Run};
use super::plan::Plan;
use crate::logic::Index;

#[derive(Clone, Copy)]
struct Entry {
    rows: u16,
    /// The numbers of those rows, XORed: the row itself where there is one.
    owner: u16,
    /// Grows while the combination stays uncovered, so that the search learns what is hard.
    /// Zero if it is impossible: a row may hold it halfway through a move of several cells.
    weight: u16,
}

/// A combination that was covered and no longer is.
#[derive(Clone, Copy)]
pub(super) struct Hole {
    group: usize,
    number: usize,
    pub combination: Combination,
    pub weight: u16,
}

pub(super) struct Tally<'a> {
    plan: &'a Plan,
    pub width: usize,
    /// The rows, end to end.
    pub cells: Vec<Index>,
    /// For each cell, the weight of the combinations through it that only its row holds.
    pub losses: Vec<i64>,
    pub holes: Vec<Hole>,
    /// For each group, an entry for each combination.
    entries: Vec<Vec<Entry>>,
    /// The group and number of each combination that weighs more than one.
    heavy: Vec<(usize, usize)>,
    extra_weight: usize,
    pub steps: u64,
}

/// What decoding a combination costs, in steps.
const DECODE_STEPS: u64 = 20;

impl<'a> Tally<'a> {
    pub const MAX_ROWS: usize = u16::MAX as usize;

    /// What `rows` hold is what must be held. `proceed` is told of the steps as they are taken,
    /// and may call the counting off.
    pub fn new(plan: &'a Plan, rows: &[Row], mut proceed: impl FnMut(u64) -> bool) -> Option<Self> {
        let width = plan.places.len();
        let mut losses = vec![0; rows.len() * width];
        let mut tables = Vec::new();
        for group in &plan.groups {
            let mut table = vec![Entry { rows: 0, owner: 0, weight: 1 }; group.len()];
            let entries = &mut table[..];
            // The combinations that end in one column lie together, and so stay in the cache.
            for position in 0..group.columns.len() {
                let mut steps = 0;
                for (number, row) in rows.iter().enumerate() {
                    group.runs(row, position, position, &mut |run| {
                        steps += run.steps();
                        let Some(base) = run.base_with(row[run.pivot.column as usize]) else {
                            return;
                        };
                        run.each(row, |offset, _| {
                            let entry = &mut entries[base + offset];
                            entry.rows += 1;
                            entry.owner ^= number as u16;
                        });
                    });
                }
                for number in group.ending_at(position) {
                    if entries[number].rows == 0 {
                        entries[number].weight = 0;
                    } else if entries[number].rows == 1 {
                        steps += DECODE_STEPS;
                        let start = usize::from(entries[number].owner) * width;
                        for &(column, _) in group.combination(number).cells() {
                            losses[start + column] += 1;
                        }
                    }
                }
                if !proceed(steps) {
                    return None;
                }
            }
            tables.push(table);
        }
        Some(Tally {
            plan,
            width,
            cells: rows.concat(),
            losses,
            holes: Vec::new(),
            entries: tables,
            heavy: Vec::new(),
            extra_weight: 0,
            steps: 0,
        })
    }

    pub fn row(&self, row: usize) -> &[Index] {
        &self.cells[row * self.width..][..self.width]
    }

    /// Changes a cell. A value that is not owed, such as `OPEN`, holds nothing.
    pub fn set(&mut self, row: usize, column: usize, new: Index) {
        let Tally { plan, width, .. } = *self;
        let cells = &self.cells[row * width..][..width];
        let losses = &mut self.losses[..];
        let (old, owner) = (cells[column], row as u16);
        let mut filled = false;
        for &(group, position) in &plan.places[column] {
            let numbering = &plan.groups[group];
            let entries = &mut self.entries[group][..];
            numbering.runs(cells, position, numbering.columns.len(), &mut |run: Run| {
                self.steps += 2 * run.steps();
                let mut charge = |owner: u16, varying: usize, weight: i64| {
                    let start = owner as usize * width;
                    losses[start + column] += weight;
                    if varying != column {
                        losses[start + varying] += weight;
                    }
                    let mut shared = run.shared;
                    while let [other, rest @ ..] = shared {
                        losses[start + *other] += weight;
                        shared = rest;
                    }
                };
                if let Some(base) = run.base_with(old) {
                    run.each(cells, |offset, varying| {
                        let entry = &mut entries[base + offset];
                        entry.rows -= 1;
                        entry.owner ^= owner;
                        if entry.rows == 1 {
                            charge(entry.owner, varying, entry.weight as i64);
                        } else if entry.rows == 0 && entry.weight > 0 {
                            let (number, weight) = (base + offset, entry.weight);
                            charge(owner, varying, -(weight as i64));
                            let combination = numbering.combination(number);
                            self.holes.push(Hole { group, number, combination, weight });
                            self.steps += DECODE_STEPS;
                        }
                    });
                }
                if let Some(base) = run.base_with(new) {
                    run.each(cells, |offset, varying| {
                        let entry = &mut entries[base + offset];
                        if entry.rows == 1 {
                            charge(entry.owner, varying, -(entry.weight as i64));
                        } else if entry.rows == 0 {
                            charge(owner, varying, entry.weight as i64);
                            filled = true;
                        }
                        entry.rows += 1;
                        entry.owner ^= owner;
                    });
                }
            });
        }
        self.cells[row * width + column] = new;
        if filled {
            self.steps += self.holes.len() as u64;
            self.holes.retain(|hole| self.entries[hole.group][hole.number].rows == 0);
        }
    }

    /// Makes a hole weigh more.
    pub fn press(&mut self, hole: usize) {
        let Hole { group, number, weight, .. } = &mut self.holes[hole];
        if *weight == 1 {
            self.heavy.push((*group, *number));
        }
        *weight = weight.saturating_add(1);
        self.entries[*group][*number].weight = *weight;
        self.extra_weight += 1;
    }

    /// Halves the weights if more than `limit` has been added since they last were.
    pub fn forget(&mut self, limit: usize) {
        if self.extra_weight <= limit {
            return;
        }
        self.extra_weight = 0;
        self.steps += self.heavy.len() as u64 * DECODE_STEPS;
        self.heavy.retain(|&(group, number)| {
            let entry = &mut self.entries[group][number];
            let dropped = entry.weight / 2;
            entry.weight -= dropped;
            if entry.rows == 1 {
                for &(column, _) in self.plan.groups[group].combination(number).cells() {
                    self.losses[usize::from(entry.owner) * self.width + column] -=
                        i64::from(dropped);
                }
            }
            entry.weight > 1
        });
        for hole in &mut self.holes {
            hole.weight = self.entries[hole.group][hole.number].weight;
        }
    }
}
