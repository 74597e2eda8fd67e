//! Searches for a family of a higher strength, where no formula gives a small one.
//!
//! Columns are added one by one. While some set of columns is dependent in every block, one of
//! them takes the vector that leaves the fewest such sets. Where that fails, a block is added.

use itertools::Itertools;

use super::family::{Family, Vector, unit};
use super::field::FiniteField;
use crate::cover::CoverError;
use crate::cover::meter::Meter;
use crate::cover::numbering::MAX_CELLS;
use crate::logic::Index;
use crate::random::Random;

/// The moves that a new column may take before a block is added.
const PATIENCE: usize = 200;
/// The vectors that a move tries in each block.
const CANDIDATES: usize = 24;
/// Past this many steps, a new column gets only a few moves.
const BUDGET: u64 = 60_000_000;

pub(super) struct Hashing<'a, 'm> {
    pub field: &'a FiniteField,
    pub strength: usize,
    pub random: &'a mut Random,
    pub meter: &'a mut Meter<'m>,
}

impl Hashing<'_, '_> {
    /// A family of this many columns, unless it takes more than `most_blocks`.
    pub fn search(
        &mut self,
        columns: usize,
        most_blocks: usize,
    ) -> Result<Option<Family>, CoverError> {
        let hurry = self.meter.spent() + BUDGET;
        let mut family = Family::new();
        let mut blocks = 2;
        while family.len() < columns {
            family.push((0..blocks).map(|_| self.any_vector()).collect());
            let mut clashes = Vec::new();
            let mut column = family.len() - 1;
            let mut moves = 0;
            loop {
                clashes.retain(|clash: &Vec<usize>| !clash.contains(&column));
                clashes.extend(self.improve(&mut family, column)?);
                if clashes.is_empty() {
                    break;
                }
                let clash = &clashes[self.random.below(clashes.len())];
                column = clash[self.random.below(clash.len())];
                moves += 1;
                if moves > if self.meter.spent() < hurry { PATIENCE } else { PATIENCE / 20 } {
                    (moves, blocks) = (0, blocks + 1);
                    if blocks > most_blocks {
                        return Ok(None);
                    }
                    family.iter_mut().for_each(|column| column.push(self.any_vector()));
                }
            }
        }
        Ok(Some(family))
    }

    fn any_vector(&mut self) -> Vector {
        let mut vector = unit(0);
        vector[1..self.strength].fill_with(|| self.random.below(self.field.order) as Index);
        vector
    }

    /// Changes one of the column's vectors, and returns the sets through it that no block covers.
    fn improve(
        &mut self,
        family: &mut Family,
        column: usize,
    ) -> Result<Vec<Vec<usize>>, CoverError> {
        let blocks = family[column].len();
        let test_steps = self.strength.pow(2) as u64;
        // Each set of other columns that at most one block covers with this one, and that block.
        let mut fragile = Vec::new();
        let others = (0..family.len()).filter(|&other| other != column);
        for set in others.combinations(self.strength - 1) {
            let covers = |&block: &usize| self.is_free(family, &set, block, &family[column][block]);
            if let Ok(block) = (0..blocks).filter(covers).at_most_one() {
                fragile.push((set, block));
            }
            self.meter.spend(3 * test_steps)?;
        }

        let mut best = (usize::MAX, 0, unit(0));
        for block in (0..blocks).cycle().take(blocks * CANDIDATES) {
            let vector = self.any_vector();
            let at_stake = fragile.iter().filter(|(_, only)| only.is_none_or(|only| only == block));
            let mut tests = 0;
            let lost = at_stake.filter(|(set, _)| {
                tests += 1;
                !self.is_free(family, set, block, &vector)
            });
            let clashes = lost.take(best.0).count();
            self.meter.spend((1 + tests) * test_steps)?;
            if clashes < best.0 && vector != family[column][block] {
                best = (clashes, block, vector);
                if clashes == 0 {
                    break;
                }
            }
        }
        let (clashes, block, vector) = best;
        if clashes < usize::MAX && fragile.iter().any(|(_, only)| only.is_none()) {
            family[column][block] = vector;
        }
        let sets = fragile.into_iter().map(|(set, _)| set);
        let clashes = sets.filter(|set| {
            !(0..blocks).any(|block| self.is_free(family, set, block, &family[column][block]))
        });
        Ok(clashes.map(|set| [set, vec![column]].concat()).collect())
    }

    /// Whether `vector` and the set's vectors in this block are independent, by elimination.
    fn is_free(&self, family: &Family, set: &[usize], block: usize, vector: &Vector) -> bool {
        let (field, size) = (self.field, set.len());
        // All the vectors start with 1, so their differences decide.
        let mut matrix = [[0; MAX_CELLS]; MAX_CELLS];
        for (line, &column) in matrix.iter_mut().zip(set) {
            for at in 0..size {
                line[at] = field.subtract(family[column][block][at + 1], vector[at + 1]);
            }
        }
        for step in 0..size {
            let Some(found) = (step..size).find(|&line| matrix[line][step] != 0) else {
                return false;
            };
            matrix.swap(step, found);
            let pivot = matrix[step];
            for line in &mut matrix[step + 1..size] {
                for at in step + 1..size {
                    let scaled = field.multiply(line[at], pivot[step]);
                    line[at] = field.subtract(scaled, field.multiply(pivot[at], line[step]));
                }
            }
        }
        true
    }
}
