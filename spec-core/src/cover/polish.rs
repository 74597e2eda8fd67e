//! Last touches that lose no combination.

use rustc_hash::FxHashSet;

use super::Failure;
use super::draft::Row;
use crate::logic::{ANY_OWED, Index, OPEN, Solver};

/// Swaps spare values for owed ones where the constraints allow, except in the cells of `seed`.
pub(super) fn drop_spares(
    solver: &mut Solver,
    seed: Option<&Row>,
    row: &mut [Index],
) -> Result<(), Failure> {
    let domains = solver.domains();
    let is_loose_spare = |&column: &usize| {
        row[column] >= domains[column].owed && seed.is_none_or(|seed| seed[column] == OPEN)
    };
    let spares: Vec<usize> = (0..row.len()).filter(is_loose_spare).collect();
    if spares.is_empty() {
        return Ok(());
    }
    let mut pattern = row.to_vec();
    for &column in &spares {
        pattern[column] = OPEN;
    }
    for column in spares {
        if let Some(part) = solver.part_of(column)
            && solver.domains()[column].owed > 0
        {
            pattern[column] = ANY_OWED;
            if !solver.complete(part, &pattern, row)? {
                pattern[column] = OPEN;
            }
        }
    }
    Ok(())
}

/// Drops the rows after the first `seeds` that repeat an earlier one.
pub(super) fn drop_repeats(rows: &mut Vec<Row>, seeds: usize) {
    let mut seen = FxHashSet::with_capacity_and_hasher(rows.len(), Default::default());
    let keep = rows.iter().enumerate().map(|(number, row)| seen.insert(row) || number < seeds);
    let mut keep = keep.collect::<Vec<bool>>().into_iter();
    rows.retain(|_| keep.next().unwrap_or(true));
}
