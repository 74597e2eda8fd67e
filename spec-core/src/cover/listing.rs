//! Gives a row to every allowed combination of a group's columns.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::draft::try_place;
use super::meter::Meter;
use super::{CoverError, MAX_ROWS, Row};
use crate::logic::{AllowedCombinations, Index, OPEN, Solver};

/// The open rows that one combination is offered to before it gets its own.
const MAX_OFFERS: usize = 2_000;

/// Uses the open cells of `rows` where it can and appends the rest in order. Returns the number
/// of combinations.
pub(super) fn list(
    columns: &[usize],
    rows: &mut Vec<Row>,
    solver: &mut Solver,
    meter: &mut Meter,
) -> Result<usize, CoverError> {
    let project = |row: &[Index]| columns.iter().map(|&column| row[column]).collect::<Vec<_>>();
    let open_cells = |row: &Row| columns.iter().filter(|&&column| row[column] == OPEN).count();
    let held: FxHashSet<Vec<Index>> = rows.iter().map(|row| project(row)).collect();
    // Offers go from the back, so the rows with the least choice choose first.
    let mut open: Vec<usize> = (0..rows.len()).filter(|&row| open_cells(&rows[row]) > 0).collect();
    open.sort_by_cached_key(|&row| Reverse((open_cells(&rows[row]), row)));

    let mut combinations = AllowedCombinations::new(solver, columns);
    let mut count = 0;
    'listing: while let Some(pattern) = combinations.next(solver)? {
        count += 1;
        if count as u128 > MAX_ROWS {
            return Err(CoverError::TooManyRows(count as u128));
        }
        let offers = open.len().min(MAX_OFFERS);
        meter.spend(solver.take_steps() + 8 * (pattern.len() + offers) as u64)?;
        if !held.is_empty() && held.contains(&project(pattern)) {
            continue;
        }
        if offers > 0 {
            let cells: Vec<_> = columns.iter().map(|&column| (column, pattern[column])).collect();
            for at in (open.len() - offers..open.len()).rev() {
                if try_place(solver, &mut rows[open[at]], &cells, None)? {
                    open.remove(at);
                    continue 'listing;
                }
            }
        }
        rows.push(pattern.to_vec());
    }
    Ok(count)
}
