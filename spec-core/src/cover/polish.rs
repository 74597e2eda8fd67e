//! Last touches that lose no combination.

use rustc_hash::FxHashSet;

use super::draft::any_value;
use super::plan::Plan;
use super::tally::Tally;
use super::{Column, CoverError, Row};
use crate::logic::{ANY_OWED, Index, OPEN, Solver};
use crate::random::Random;

/// Draws again, by weight, the cells that a search left with nothing of their own to cover.
pub(super) fn follow_weights(
    columns: &[Column],
    plan: &Plan,
    fixed: &[Row],
    solver: &mut Solver,
    random: &mut Random,
    rows: &mut [Row],
) {
    let weighted = || columns.iter().enumerate().filter(|(_, column)| !column.weights.is_empty());
    let Some(mut tally) = weighted().next().and_then(|_| Tally::new(plan, rows, |_| true)) else {
        return;
    };
    for (number, row) in rows.iter_mut().enumerate() {
        for (at, column) in weighted() {
            let is_fixed = fixed.get(number).is_some_and(|fixed| fixed[at] != OPEN);
            if is_fixed || tally.losses[number * columns.len() + at] > 0 {
                continue;
            }
            let before = std::mem::replace(&mut row[at], any_value(column, random));
            if solver.part_of(at).is_none_or(|part| solver.holds(part, row)) {
                tally.set(number, at, row[at]);
            } else {
                row[at] = before;
            }
        }
    }
}

/// Swaps auxiliary values for owed ones where the constraints allow, except in the cells of `seed`.
pub(super) fn drop_auxiliary_values(
    solver: &mut Solver,
    seed: Option<&Row>,
    row: &mut [Index],
) -> Result<(), CoverError> {
    let domains = solver.domains();
    let is_loose_auxiliary = |&column: &usize| {
        row[column] >= domains[column].owed && seed.is_none_or(|seed| seed[column] == OPEN)
    };
    let loose: Vec<usize> = (0..row.len()).filter(is_loose_auxiliary).collect();
    if loose.is_empty() {
        return Ok(());
    }
    let mut pattern = row.to_vec();
    for &column in &loose {
        pattern[column] = OPEN;
    }
    for column in loose {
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
