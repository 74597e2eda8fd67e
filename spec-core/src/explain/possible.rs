//! What the spec allows in a valid case, as far as the solver can prove it.

use crate::expr::ColumnId;
use crate::grid::Grid;
use crate::logic::{Index, OPEN, Solver};
use crate::spec::Pins;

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

    /// Whether every valid case with the `given` values has the `wanted` ones too.
    pub fn implies(&mut self, given: &Pins, wanted: &Pins) -> bool {
        let grid = self.grid;
        let size = |solver: &Solver, id: ColumnId| solver.domains()[id.0].size;
        // A value that the solver does not know can only rule out more.
        let known = given.iter().map(|(&id, pick)| (id, grid.index(id, pick)));
        let known: Vec<_> = known.filter(|&(id, index)| index < size(&self.solver, id)).collect();
        wanted.iter().all(|(&id, pick)| match given.get(&id) {
            Some(own) => own == pick,
            None => {
                let others = (0..size(&self.solver, id)).filter(|&at| grid.pick(id, at) != pick);
                others
                    .into_iter()
                    .all(|other| self.rules_out(&[&known[..], &[(id, other)]].concat()))
            }
        })
    }
}
