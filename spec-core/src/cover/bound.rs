//! Lower bounds on the number of rows.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::numbering::Numbering;
use super::plan::{self, Plan};
use super::{Problem, Row};
use crate::logic::{Index, OPEN, Solver};

/// The rows that may be read in search of the fullest set of columns.
const READ_BUDGET: usize = 200_000;

/// The bound that users see. It leaves the seeds out, so a locked suite reports what a fresh one does.
pub(crate) fn shown_bound(problem: &Problem, solver: &Solver, rows: &[Row]) -> usize {
    let (listed, plan) = plan::divide(problem, solver.domains());
    let distinct = |columns: &Vec<usize>| {
        let is_owed = |row: &&Row| columns.iter().all(|&c| row[c] < problem.columns[c].owed);
        let parts =
            rows.iter().filter(is_owed).map(|row| columns.iter().map(|&c| row[c]).collect());
        parts.collect::<FxHashSet<Row>>().len()
    };
    listed.iter().map(distinct).fold(lower_bound(&plan, solver, &[], rows), usize::max)
}

/// `rows` is a complete array, so it shows which combinations are allowed. It starts with rows
/// that complete `fixed`, as every answer must.
pub(super) fn lower_bound(plan: &Plan, solver: &Solver, fixed: &[Row], rows: &[Row]) -> usize {
    let mut search =
        BoundSearch { solver, fixed, rows, best: fixed.len().max(1), budget: READ_BUDGET };
    for group in &plan.groups {
        let mut columns = group.columns.clone();
        columns.sort_by_key(|&column| Reverse(solver.domains()[column].owed));
        search.best = search.best.max(unconstrained_bound(group, &columns, solver));
        search.choose(&columns, group.strength, &mut Vec::new());
    }
    search.best.min(rows.len())
}

/// What is known about arrays over the columns that no constraint reads, widest first.
fn unconstrained_bound(group: &Numbering, columns: &[usize], solver: &Solver) -> usize {
    let free = columns.iter().filter(|&&column| solver.part_of(column).is_none());
    let sizes = free.map(|&column| usize::from(solver.domains()[column].owed));
    let sizes: Vec<usize> = sizes.filter(|&size| size > 1).collect();
    if group.strength < 2 || sizes.len() < group.strength {
        return 0;
    }
    // The rows that share values in all but two columns of a set are a pairwise array of the rest.
    let (leading, rest) = sizes.split_at(group.strength - 2);
    let mut pairwise = binary_rows(rest.len());
    for (before, &size) in rest.iter().enumerate() {
        // An orthogonal array has at most `size + 1` columns, and only three if the size is 6.
        let most_columns = if size == 6 { 3 } else { size + 1 };
        if before >= most_columns {
            pairwise = pairwise.max(size * size + 1);
        }
    }
    leading.iter().fold(pairwise, |rows, &size| rows.saturating_mul(size))
}

/// The fewest rows that cover all pairs of this many two-valued columns (Kleitman and Spencer,
/// and Katona, 1973).
pub(super) fn binary_rows(columns: usize) -> usize {
    let binomial = |n: usize, k: usize| (0..k).fold(1, |product, i| product * (n - i) / (i + 1));
    let mut rows: usize = 4;
    while binomial(rows - 1, rows.div_ceil(2)) < columns {
        rows += 1;
    }
    rows
}

struct BoundSearch<'a, 'p> {
    solver: &'a Solver<'p>,
    fixed: &'a [Row],
    rows: &'a [Row],
    best: usize,
    budget: usize,
}

impl BoundSearch<'_, '_> {
    /// Tries the sets that add `left` of `columns`, which come widest first, to `chosen`.
    fn choose(&mut self, columns: &[usize], left: usize, chosen: &mut Vec<usize>) {
        if left == 0 {
            self.best = self.best.max(self.rows_needed(chosen));
            self.budget = self.budget.saturating_sub(self.rows.len());
            return;
        }
        for (at, widest) in columns.windows(left).enumerate() {
            let sizes = chosen.iter().chain(widest).map(|&c| self.solver.domains()[c].owed.into());
            let most = sizes.fold(1, usize::saturating_mul);
            // Fixed rows that repeat a combination may push the need past the product.
            let hopeless = most.saturating_add(self.fixed.len().saturating_sub(1)) <= self.best;
            if hopeless || self.budget == 0 || self.best >= self.rows.len() {
                return;
            }
            chosen.push(columns[at]);
            self.choose(&columns[at + 1..], left - 1, chosen);
            chosen.pop();
        }
    }

    /// A row for each combination in these columns, and the fixed rows that can add none.
    fn rows_needed(&self, columns: &[usize]) -> usize {
        let domains = self.solver.domains();
        let number = |row: &[Index]| {
            columns.iter().try_fold(0_u64, |number, &column| {
                let (value, owed) = (row[column], domains[column].owed);
                (value < owed).then(|| number * u64::from(owed) + u64::from(value))
            })
        };
        let distinct = |rows: &[Row]| {
            rows.iter().filter_map(|row| number(row)).collect::<FxHashSet<u64>>().len()
        };
        let is_settled = |row: &&Row| columns.iter().all(|&column| row[column] != OPEN);
        let wasted = self.fixed.iter().filter(is_settled).count() - distinct(self.fixed);
        distinct(self.rows) + wasted
    }
}
