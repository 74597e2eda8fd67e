//! Takes rows away, and covers what they held by changing cells in the others.
//!
//! Like TCA (Lin et al., ASE 2015), each step covers one missing combination in the row where that
//! costs least. Combinations that keep going missing gain weight, which leads out of local optima.

use super::Row;
use super::budget::Budget;
use super::numbering::{Combination, MAX_CELLS};
use super::tally::{Hole, Tally};
use crate::logic::{Index, OPEN, Solver};
use crate::random::Random;

/// The moves without progress after which every fruitless one adds weight. Until then few do,
/// because weights blur the count of holes, which is the better guide while it leads anywhere.
const PATIENCE: u64 = 3_000;
const MOVES_PER_EARLY_WEIGHT: usize = 16;
/// The weight added between two halvings of all weights.
const WEIGHT_MEMORY: usize = 50_000;

type Change = (usize, Index);

#[derive(Clone, Copy)]
struct Move {
    row: usize,
    /// The weight covered, less the weight uncovered.
    score: i64,
    /// When its cells last became free to change. Among equal scores, the longest unchanged wins.
    frozen_until: u64,
}

pub(super) struct RowSearch<'a> {
    tally: Tally<'a>,
    solver: Solver<'a>,
    random: Random,
    /// The first rows stay, and keep the cells that these set.
    fixed: &'a [Row],
    /// The rows that have not been taken away.
    alive: Vec<usize>,
    /// For each cell, the first move that may change it, so that none is undone at once.
    frozen_until: Vec<u64>,
    moves: u64,
    /// The holes that share a cell with the one being covered.
    related: Vec<Hole>,
    trial: Row,
    pattern: Row,
    changes: Vec<Change>,
    best_changes: Vec<Change>,
}

impl<'a> RowSearch<'a> {
    pub fn new(tally: Tally<'a>, fixed: &'a [Row], solver: Solver<'a>, random: Random) -> Self {
        let width = tally.width;
        let mut frozen_until = vec![0; tally.cells.len()];
        for (frozen_until, &cell) in frozen_until.iter_mut().zip(fixed.iter().flatten()) {
            *frozen_until = if cell == OPEN { 0 } else { u64::MAX };
        }
        RowSearch {
            alive: (0..tally.cells.len() / width).collect(),
            tally,
            solver,
            random,
            fixed,
            frozen_until,
            moves: 0,
            related: Vec::new(),
            trial: vec![0; width],
            pattern: vec![OPEN; width],
            changes: Vec::new(),
            best_changes: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.alive.len()
    }

    pub fn rows(&self) -> Vec<Row> {
        self.alive.iter().map(|&row| self.tally.row(row).to_vec()).collect()
    }

    /// `false` if all that are left are fixed.
    pub fn remove_weakest_row(&mut self) -> bool {
        let width = self.tally.width;
        let loss = |&at: &usize| -> i64 {
            self.tally.losses[self.alive[at] * width..][..width].iter().sum()
        };
        let Some(weakest) = (self.fixed.len()..self.alive.len()).rev().min_by_key(loss) else {
            return false;
        };
        let row = self.alive.remove(weakest);
        for column in 0..width {
            self.tally.set(row, column, OPEN);
        }
        self.tally.steps += self.tally.cells.len() as u64;
        true
    }

    /// Takes over the rows of a search that began with the same ones.
    pub fn follow(&mut self, other: &RowSearch) {
        self.alive.clone_from(&other.alive);
        let width = self.tally.width;
        for (cell, &value) in other.tally.cells.iter().enumerate() {
            if self.tally.cells[cell] != value {
                self.tally.set(cell / width, cell % width, value);
            }
        }
        self.tally.steps += self.tally.cells.len() as u64;
    }

    /// Covers all holes, unless so many moves in a row make them no fewer.
    pub fn mend(&mut self, budget: &mut Budget, patience: u64) -> bool {
        let (mut fewest_holes, mut progressed) = (usize::MAX, self.moves);
        while budget.spend(std::mem::take(&mut self.tally.steps) + self.solver.take_steps()) {
            match self.tally.holes.len() {
                0 => return true,
                holes if holes < fewest_holes => (fewest_holes, progressed) = (holes, self.moves),
                _ if self.moves - progressed > patience => break,
                _ => {}
            }
            self.cover_a_hole(self.moves - progressed > PATIENCE);
        }
        false
    }

    fn cover_a_hole(&mut self, is_stalled: bool) {
        self.moves += 1;
        let holes = &self.tally.holes;
        let chosen = self.random.below(holes.len());
        let target = holes[chosen].combination;
        self.related.clear();
        self.related.extend(holes.iter().filter(|hole| hole.combination.meets(&target)));
        self.tally.steps += 50 + 3 * holes.len() as u64;

        let best = self.best_move(&target, 1).or_else(|| self.best_move(&target, MAX_CELLS));
        let is_fruitless = best.is_none_or(|best| best.score <= 0);
        if is_fruitless && (is_stalled || self.random.below(MOVES_PER_EARLY_WEIGHT) == 0) {
            self.tally.press(chosen);
            self.tally.forget(WEIGHT_MEMORY);
        }
        let Some(Move { row, .. }) = best else { return };
        for &(column, value) in &self.best_changes {
            self.tally.set(row, column, value);
            let tenure = 2 + self.random.below(2) as u64;
            self.frozen_until[row * self.tally.width + column] = self.moves + tenure;
        }
    }

    /// The best of the rows that differ from `target` in at most `reach` cells. Its changes are
    /// left in `best_changes`.
    fn best_move(&mut self, target: &Combination, reach: usize) -> Option<Move> {
        let most_gain: i64 = self.related.iter().map(|hole| i64::from(hole.weight)).sum();
        let target = target.cells();
        let mut best: Option<Move> = None;
        let (rows, first) = (self.alive.len(), self.random.below(self.alive.len()));
        self.tally.steps += 3 * rows as u64;
        for at in (first..rows).chain(0..first) {
            let row = self.alive[at];
            let Some((loss, frozen_until)) = self.price(row, target, reach) else { continue };
            let beats_best = |score| {
                best.is_none_or(|best| {
                    score > best.score || (score == best.score && frozen_until < best.frozen_until)
                })
            };
            // From the cheapest estimate to the dearest, each no higher than the one before.
            if !beats_best(most_gain - loss) {
                continue;
            }
            let score = self.gain(row, target) - loss;
            if beats_best(score)
                && let Some(repair) = self.plan_changes(row, target)
                && beats_best(score - repair)
            {
                best = Some(Move { row, score: score - repair, frozen_until });
                std::mem::swap(&mut self.changes, &mut self.best_changes);
            }
        }
        best
    }

    /// If the cells that differ from `target` may change: their loss, and when the last was freed.
    fn price(&self, row: usize, target: &[Change], reach: usize) -> Option<(i64, u64)> {
        let (mut loss, mut frozen_until, mut count) = (0, 0, 0);
        for &(column, value) in target {
            let cell = row * self.tally.width + column;
            if self.tally.cells[cell] != value {
                loss += self.tally.losses[cell];
                frozen_until = self.frozen_until[cell].max(frozen_until);
                count += 1;
            }
        }
        (count <= reach && frozen_until <= self.moves).then_some((loss, frozen_until))
    }

    /// The weight of the holes that the row would hold with `target` written to it.
    fn gain(&mut self, row: usize, target: &[Change]) -> i64 {
        self.tally.steps += 4 * self.related.len() as u64;
        let cells = self.tally.row(row);
        let holds = |&(column, value): &Change| {
            value == target.iter().find(|cell| cell.0 == column).map_or(cells[column], |c| c.1)
        };
        let held = self.related.iter().filter(|hole| hole.combination.cells().iter().all(holds));
        held.map(|hole| i64::from(hole.weight)).sum()
    }

    /// Lists in `changes` what makes the row hold `target` within the constraints. Returns the
    /// loss in the cells outside `target`.
    fn plan_changes(&mut self, row: usize, target: &[Change]) -> Option<i64> {
        let cells = self.tally.row(row);
        self.changes.clear();
        self.changes.extend(target.iter().filter(|&&(column, value)| cells[column] != value));
        if self.changes.iter().all(|&(column, _)| self.solver.part_of(column).is_none()) {
            return Some(0);
        }
        self.trial.copy_from_slice(cells);
        for &(column, value) in target {
            self.trial[column] = value;
        }
        let mut loss = 0;
        for at in 0..self.changes.len() {
            if let Some(part) = self.solver.part_of(self.changes[at].0)
                && !self.solver.holds(part, &self.trial)
            {
                loss += self.repair(row, part, target)?;
            }
        }
        Some(loss)
    }

    /// Changes other cells of `trial` until the part holds, and returns their loss.
    fn repair(&mut self, row: usize, part: usize, target: &[Change]) -> Option<i64> {
        for &column in self.solver.columns(part) {
            self.pattern[column] = self.fixed.get(row).map_or(OPEN, |fixed| fixed[column]);
        }
        for &(column, value) in target {
            self.pattern[column] = value;
        }
        self.tally.steps += 2 * self.solver.columns(part).len() as u64;
        // A question too hard for the solver costs the search a move, not the answer.
        if self.solver.complete(part, &self.pattern, &mut self.trial) != Ok(true) {
            return None;
        }
        let mut loss = 0;
        for &column in self.solver.columns(part) {
            let cell = row * self.tally.width + column;
            if self.pattern[column] == OPEN && self.trial[column] != self.tally.cells[cell] {
                if self.frozen_until[cell] > self.moves {
                    return None;
                }
                self.changes.push((column, self.trial[column]));
                loss += self.tally.losses[cell];
            }
        }
        Some(loss)
    }
}
