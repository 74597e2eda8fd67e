//! Rows under construction, whose open cells can always be filled within the constraints.

use super::{Cell, Column, CoverError, FOREIGN, Problem, Row};
use crate::logic::{Index, OPEN, Refusals, Solver};
use crate::random::Random;

/// The seeds as rows with [`OPEN`] cells, each checked against the constraints.
pub(super) fn from_seeds(problem: &Problem, solver: &mut Solver) -> Result<Vec<Row>, CoverError> {
    let mut rows = Vec::with_capacity(problem.seeds.len());
    for (number, seed) in problem.seeds.iter().enumerate() {
        let cells = seed.iter().map(|cell| match *cell {
            Cell::Open => OPEN,
            Cell::Value(value) => value,
            Cell::Foreign => FOREIGN,
        });
        let row: Row = cells.collect();
        let foreign = row.contains(&FOREIGN);
        for part in 0..solver.parts() {
            let cells = || solver.columns(part).iter().map(|&column| row[column]);
            let vouched_for = foreign && cells().all(|cell| cell != OPEN);
            if !vouched_for && (cells().any(|c| c == FOREIGN) || !solver.allows(part, &row)?) {
                return Err(CoverError::Seed(number));
            }
        }
        rows.push(row);
    }
    Ok(rows)
}

/// Writes `cells` to the row if it is open or equal there and can still be completed. A row that
/// is asked again and again brings its `refusals`.
pub(super) fn try_place(
    solver: &mut Solver,
    row: &mut [Index],
    cells: &[(usize, Index)],
    refusals: Option<&mut Refusals>,
) -> Result<bool, CoverError> {
    for &(column, value) in cells {
        let is_refused = || refusals.as_ref().is_some_and(|l| l.refuses(solver, column, value));
        if row[column] != value && (row[column] != OPEN || is_refused()) {
            return Ok(false);
        }
    }
    let opened: Vec<(usize, Index)> =
        cells.iter().copied().filter(|&(column, _)| row[column] == OPEN).collect();
    for &(column, value) in &opened {
        row[column] = value;
    }
    let mut checked = None;
    for &(column, _) in &opened {
        let Some(part) = solver.part_of(column) else { continue };
        if checked.replace(part) != Some(part) && !solver.allows(part, row)? {
            for &(column, _) in &opened {
                row[column] = OPEN;
            }
            if let Some(refusals) = refusals {
                refusals.update(solver, part, row);
            }
            return Ok(false);
        }
    }
    Ok(true)
}

/// Gives every open cell a value, by the columns' weights where the constraints let it.
pub(super) fn fill(
    columns: &[Column],
    solver: &mut Solver,
    random: &mut Random,
    row: &mut [Index],
) -> Result<(), CoverError> {
    if !row.contains(&OPEN) {
        return Ok(());
    }
    let pattern = row.to_vec();
    for (cell, column) in row.iter_mut().zip(columns).filter(|(cell, _)| **cell == OPEN) {
        *cell = any_value(column, random);
    }
    for part in 0..solver.parts() {
        let was_open = solver.columns(part).iter().any(|&column| pattern[column] == OPEN);
        if was_open && !solver.holds(part, row) && !solver.complete(part, &pattern, row)? {
            return Err(CoverError::Contradiction);
        }
    }
    Ok(())
}

pub(super) fn any_value(column: &Column, random: &mut Random) -> Index {
    if column.weights.is_empty() {
        random.below(usize::from(column.owed.max(1))) as Index
    } else {
        random.weighted(&column.weights) as Index
    }
}
