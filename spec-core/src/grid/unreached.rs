//! Tells the combinations that the solver gave up on from those that are proved impossible.
//!
//! The integer problem has no row for either. So the suite is recounted against a more hopeful
//! problem, in which each undecided combination does have a row. What that one finds missed, and
//! the real one does not, is not reached.

use super::{Context, Grid, Unreached};
use crate::cover::{Problem, Row};
use crate::coverage::{Coverage, Recount};
use crate::expr::ColumnId;
use crate::logic::Gate;
use crate::model::Pick;
use crate::value::Value;

impl Context<'_> {
    /// Moves what is not proved out of the count of impossible combinations, and out of the values
    /// that no case can have.
    pub fn set_unreached_apart(
        &self,
        grid: &Grid,
        problem: &Problem,
        strength: usize,
        rows: &[Row],
        (coverage, count): (&mut Coverage, &mut Recount),
    ) {
        if grid.unreached.is_empty() {
            return;
        }
        let hopeful = self.hopeful_problem(grid, problem);
        let counted = hopeful
            .and_then(|it| self.recount(grid, &it, &mut it.solver(), strength, rows, 0).ok());
        // Without that count, nothing is known to be impossible.
        let hoped = counted.map(|(_, hoped)| hoped).unwrap_or_else(|| Recount {
            missed: count.missed.saturating_add(count.impossible),
            ..Recount::default()
        });
        coverage.not_reached = hoped.missed.saturating_sub(count.missed);
        coverage.impossible = hoped.impossible;
        count.dead.retain(|value| hoped.dead.contains(value));
    }

    /// Each linked column gets one more value, which stands for any that the solver did not find.
    /// It is allowed only beside an undecided combination.
    fn hopeful_problem(&self, grid: &Grid, problem: &Problem) -> Option<Problem> {
        let unknown = Pick::Value(Value::object([("", Value::text("not found"))]));
        let mut wider = grid.clone();
        for &column in grid.unreached.iter().flat_map(|unreached| &unreached.columns) {
            wider.lists[column].insert(unknown.clone());
        }
        let laws = self.laws.all();
        let mut hopeful = wider.problem(self.model, &laws).ok()?;
        hopeful.groups.clone_from(&problem.groups);
        let circuit = &mut hopeful.circuit;
        for Unreached { columns, combinations } in &grid.unreached {
            let mut is_unknown = Vec::new();
            for &column in columns {
                is_unknown.push(circuit.is(column, wider.index(ColumnId(column), &unknown)));
            }
            let mut hopes = Vec::from_iter(combinations.is_none().then_some(Gate::TRUE));
            for combination in combinations.iter().flatten() {
                let mut cells = is_unknown.clone();
                for &(column, index) in combination {
                    cells[columns.binary_search(&column).ok()?] = circuit.is(column, index);
                }
                hopes.push(circuit.and(cells));
            }
            let has_unknown = circuit.or(is_unknown);
            let mut real = vec![circuit.not(has_unknown)];
            for (law, gate) in laws.iter().zip(&mut hopeful.constraints) {
                if law.columns.iter().any(|id| columns.contains(&id.0)) {
                    real.push(std::mem::replace(gate, Gate::TRUE));
                }
            }
            hopes.push(circuit.and(real));
            hopeful.constraints.push(circuit.or(hopes));
        }
        Some(hopeful)
    }
}
