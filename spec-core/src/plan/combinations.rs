//! What the valid cases must cover: the combinations of valid values that the laws allow.

use super::assemble::picks_of;
use crate::cover::{Cell, CoverError, Problem, Row, Settings, cover, forecast};
use crate::coverage::{Coverage, Recount};
use crate::error::{Note, Notes};
use crate::grid::{Context, Criterion, Grid};
use crate::options::Choices;
use crate::value::Value;

pub(crate) struct Combinations<'c> {
    pub context: &'c Context<'c>,
    pub criterion: Criterion,
    /// The valid values, numbered.
    pub grid: Grid,
    /// The same as a problem on those numbers.
    pub problem: Problem,
}

impl<'c> Combinations<'c> {
    /// Searches for the values beyond the listed ones that the laws call for, such as the 65 that
    /// `a + b == 100` needs beside 35. Refuses a problem that is too large to cover.
    pub fn find(
        context: &'c Context<'c>,
        choices: Choices,
        notes: &mut Notes,
    ) -> Result<Self, Note> {
        context.begin("finding which values can go together");
        let criterion = context.criterion(choices, notes)?;
        let (grid, problem) = context.valid_problem(criterion.strength, notes)?;
        if context.model.submodels.is_empty() {
            forecast(&problem).map_err(|error| context.refusal_of(&problem, error))?;
        }
        Ok(Combinations { context, criterion, grid, problem })
    }

    /// Fails with the laws to blame if no valid case exists, before anything else is blamed on them.
    pub fn check_is_possible(&self) -> Result<(), Note> {
        self.any_row().map(drop).map_err(|error| self.refusal(error))
    }

    /// Some row of listed values that keeps the laws.
    pub(super) fn any_row(&self) -> Result<Row, CoverError> {
        let bare = Problem { groups: Vec::new(), ..self.problem.clone() };
        cover(&bare, &Settings::QUICK)?.rows.into_iter().next().ok_or(CoverError::Contradiction)
    }

    /// Rows that cover every combination. The first of them complete the `seeds`, in order.
    pub(super) fn cover(
        &self,
        seeds: Vec<Vec<Cell>>,
        settings: &Settings,
    ) -> Result<Vec<Row>, Note> {
        let problem = Problem { seeds, ..self.problem.clone() };
        let rows = self.context.cover(&self.grid, &problem, self.criterion.strength, settings);
        rows.map_err(|error| self.refusal(error))
    }

    /// What rows of valid picks cover, with the first `keep` of the combinations that they miss.
    pub fn recount(
        &self,
        rows: &[Row],
        keep: usize,
        notes: &mut Notes,
    ) -> Result<(Coverage, Recount), Note> {
        let Combinations { context, criterion, grid, problem } = self;
        let solver = &mut problem.solver();
        let counted = context.recount(grid, problem, solver, criterion.strength, rows, keep);
        let (mut coverage, mut count) = counted.map_err(|error| self.refusal(error))?;
        context.set_unreached_apart(
            grid,
            problem,
            criterion.strength,
            rows,
            (&mut coverage, &mut count),
        );
        context.tighten(problem, solver, rows, criterion.effort, &mut coverage);
        context.warn_of_dead(grid, problem, &count.dead, notes);
        Ok((coverage, count))
    }

    /// The indices of a valid case's values.
    pub fn row_of(&self, inputs: &Value) -> Row {
        let model = self.context.model;
        let picks = model.ids().zip(picks_of(model, inputs));
        picks.map(|(id, pick)| self.grid.index(id, &pick)).collect()
    }

    fn refusal(&self, error: CoverError) -> Note {
        self.context.refusal_of(&self.problem, error)
    }
}
