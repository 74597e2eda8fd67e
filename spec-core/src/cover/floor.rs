//! The lower bound that users are shown.

use rustc_hash::FxHashSet;

use super::{Problem, bound, plan};
use crate::logic::Index;

/// A bound for the problem whatever its seeds, so that a locked suite reports what a fresh one does.
pub(crate) fn lower_bound(problem: &Problem, rows: &[Vec<Index>]) -> usize {
    let solver = problem.solver();
    let (listed, plan) = plan::divide(problem, solver.domains());
    let distinct = |columns: &Vec<usize>| {
        let is_owed = |row: &&Vec<Index>| columns.iter().all(|&c| row[c] < problem.columns[c].owed);
        let parts =
            rows.iter().filter(is_owed).map(|row| columns.iter().map(|&c| row[c]).collect());
        parts.collect::<FxHashSet<Vec<Index>>>().len()
    };
    listed.iter().map(distinct).fold(bound::lower_bound(&plan, &solver, &[], rows), usize::max)
}
