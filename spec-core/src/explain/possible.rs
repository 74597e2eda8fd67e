//! What the spec allows in a valid case, as far as the solver can prove it.

use indexmap::IndexSet;
use itertools::Itertools;

use super::evidence::Conditions;
use crate::expr::ColumnId;
use crate::grid::Grid;
use crate::logic::{Index, OPEN, Solver};
use crate::model::Pick;

/// The combinations of values that one question may ask the solver about.
const MOST_COMBINATIONS: usize = 64;

pub(super) struct Possible<'a> {
    pub grid: &'a Grid,
    pub solver: Solver<'a>,
}

impl Possible<'_> {
    /// Whether no valid case has all of these values.
    pub fn rules_out(&mut self, values: &[(ColumnId, Index)]) -> bool {
        let mut pattern = vec![OPEN; self.solver.domains().len()];
        values.iter().for_each(|&(id, index)| pattern[id.0] = index);
        values.iter().any(|&(id, _)| {
            let part = self.solver.part_of(id.0);
            part.is_some_and(|part| matches!(self.solver.allows(part, &pattern), Ok(false)))
        })
    }

    /// Whether every valid case that meets the `given` conditions meets those of the `wanted` that
    /// are on other columns. `picks` are each column's values, by their numbers.
    pub fn implies(
        &mut self,
        picks: &[IndexSet<Pick>],
        given: &Conditions,
        wanted: &Conditions,
    ) -> bool {
        let grid = self.grid;
        let mut choices = Vec::new();
        for condition in given {
            let (id, picks) = (ColumnId(condition.column), &picks[condition.column]);
            choices.push(
                condition.values.ones().map(|at| (id, grid.index(id, &picks[at]))).collect_vec(),
            );
        }
        let combinations = choices.into_iter().multi_cartesian_product();
        let mut combinations = combinations.take(MOST_COMBINATIONS + 1).collect_vec();
        // A value that the solver does not know can only rule out more.
        for known in &mut combinations {
            known.retain(|&(id, index)| index < self.solver.domains()[id.0].size);
        }
        let mut others = Vec::new();
        for condition in wanted.iter().filter(|it| given.iter().all(|own| own.column != it.column))
        {
            let id = ColumnId(condition.column);
            for index in 0..self.solver.domains()[id.0].size {
                let number = picks[id.0].get_index_of(grid.pick(id, index));
                if !number.is_some_and(|number| condition.values.contains(number)) {
                    others.push((id, index));
                }
            }
        }
        combinations.len() <= MOST_COMBINATIONS
            && itertools::iproduct!(&combinations, others)
                .all(|(known, other)| self.rules_out(&[&known[..], &[other]].concat()))
    }
}
