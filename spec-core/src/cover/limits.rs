//! Refuses problems that are too large, from counts alone.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::numbering::MAX_CELLS;
use super::{CoverError, Group, MAX_COMBINATIONS, MAX_ROWS, Problem};
use crate::logic::{Solver, count_combinations};

/// Fails if the problem is past [`MAX_COMBINATIONS`] or [`MAX_ROWS`].
pub(crate) fn forecast(problem: &Problem) -> Result<(), CoverError> {
    check_combinations(problem)?;
    let may_be_too_tall = |group| product(problem, &widest(problem, group, |_| true)) > MAX_ROWS;
    if problem.groups.iter().any(may_be_too_tall) {
        return check_rows(problem, &problem.solver());
    }
    check_seeds(problem)
}

/// A group of all its columns is listed, not tabled, so only the limit on rows applies to it.
pub(super) fn check_combinations(problem: &Problem) -> Result<(), CoverError> {
    let tabled = || problem.groups.iter().filter(|group| !group.is_exhaustive());
    let count = |group: &Group| {
        let sizes = group.columns.iter().map(|&column| problem.columns[column].owed.into());
        choices(sizes, group.strength)
    };
    if tabled().map(count).fold(0, u128::saturating_add) <= MAX_COMBINATIONS {
        return Ok(());
    }
    let at_strength = |strength| {
        let groups: Vec<&Group> = tabled().filter(|group| group.strength == strength).collect();
        count_union(problem, &groups, strength)
    };
    match (1..=MAX_CELLS).map(at_strength).fold(0, u128::saturating_add) {
        total if total > MAX_COMBINATIONS => Err(CoverError::TooManyCombinations(total)),
        _ => Ok(()),
    }
}

pub(super) fn check_rows(problem: &Problem, solver: &Solver) -> Result<(), CoverError> {
    for group in &problem.groups {
        let unconstrained = |column| solver.part_of(column).is_none();
        for columns in [widest(problem, group, |_| true), widest(problem, group, unconstrained)] {
            if product(problem, &columns) > MAX_ROWS {
                let rows = count_combinations(solver, &columns)?;
                if rows > MAX_ROWS {
                    return Err(CoverError::TooManyRows(rows));
                }
            }
        }
    }
    check_seeds(problem)
}

fn check_seeds(problem: &Problem) -> Result<(), CoverError> {
    match problem.seeds.len() as u128 {
        rows if rows > MAX_ROWS => Err(CoverError::TooManyRows(rows)),
        _ => Ok(()),
    }
}

/// The ways to pick `strength` of these columns and a value in each, saturating.
pub(super) fn choices(sizes: impl Iterator<Item = u128>, strength: usize) -> u128 {
    let mut counts = [0_u128; MAX_CELLS + 1];
    counts[0] = 1;
    for size in sizes {
        for cells in (1..=strength).rev() {
            counts[cells] = counts[cells].saturating_add(counts[cells - 1].saturating_mul(size));
        }
    }
    counts[strength]
}

/// Counts once each combination that any of these groups of one strength asks for.
fn count_union(problem: &Problem, groups: &[&Group], strength: usize) -> u128 {
    let mut holders = vec![Vec::new(); problem.columns.len()];
    for (number, group) in groups.iter().enumerate() {
        for &column in &group.columns {
            holders[column].push(number);
        }
    }
    // Partial combinations, counted by their length and the groups that hold all their columns.
    let mut counts = vec![BTreeMap::<Vec<usize>, u128>::new(); strength + 1];
    counts[0].insert((0..groups.len()).collect(), 1);
    for (column, holders) in problem.columns.iter().zip(&holders) {
        for cells in (1..=strength).rev() {
            let (shorter, longer) = counts.split_at_mut(cells);
            for (groups, count) in &shorter[cells - 1] {
                let mut groups = groups.clone();
                groups.retain(|group| holders.binary_search(group).is_ok());
                if !groups.is_empty() {
                    let total = longer[0].entry(groups).or_default();
                    *total = total.saturating_add(count.saturating_mul(column.owed.into()));
                }
            }
        }
    }
    counts[strength].values().copied().fold(0, u128::saturating_add)
}

/// As many of the group's `eligible` columns as its strength, those with the most owed values.
fn widest(problem: &Problem, group: &Group, eligible: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut columns: Vec<usize> = group.columns.iter().copied().filter(|&c| eligible(c)).collect();
    columns.sort_by_key(|&column| Reverse(problem.columns[column].owed));
    columns.truncate(group.strength);
    columns
}

pub(super) fn product(problem: &Problem, columns: &[usize]) -> u128 {
    let sizes = columns.iter().map(|&column| u128::from(problem.columns[column].owed));
    sizes.fold(1, u128::saturating_mul)
}
