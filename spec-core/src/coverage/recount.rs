//! Counts the combinations that rows cover. It shares no bookkeeping with the search.

use rustc_hash::FxHashSet;

use super::Recount;
use super::sweep::Sweep;
use crate::cover::{CoverError, Group, MAX_ROWS};
use crate::logic::{AllowedCombinations, Index, OPEN, Solver};

/// The rows are taken to be allowed. A foreign or auxiliary cell covers nothing.
pub(crate) fn recount(
    solver: &mut Solver,
    groups: &[Group],
    rows: &[Vec<Index>],
    keep_missing: usize,
) -> Result<Recount, CoverError> {
    if !solver.is_satisfiable()? {
        return Err(CoverError::Contradiction);
    }
    let mut count = Recount { dead: dead_values(solver, rows)?, ..Recount::default() };
    let (exhaustive, swept): (Vec<&Group>, Vec<&Group>) =
        groups.iter().partition(|group| group.is_exhaustive());
    if !swept.is_empty() {
        Sweep::new(solver, rows, &mut count, keep_missing).count(&swept)?;
    }
    for (number, group) in exhaustive.iter().enumerate() {
        if !swept.iter().chain(&exhaustive[..number]).any(|counted| counted.includes(group)) {
            count_exhaustive(solver, &group.columns, rows, &mut count, keep_missing)?;
        }
    }
    Ok(count)
}

fn dead_values(
    solver: &mut Solver,
    rows: &[Vec<Index>],
) -> Result<Vec<(usize, Index)>, CoverError> {
    let mut pattern = vec![OPEN; solver.domains().len()];
    let mut dead = Vec::new();
    for column in 0..pattern.len() {
        let Some(part) = solver.part_of(column) else { continue };
        let mut seen = vec![false; solver.domains()[column].owed.into()];
        for row in rows {
            if let Some(seen) = seen.get_mut(usize::from(row[column])) {
                *seen = true;
            }
        }
        for (value, _) in (0..).zip(seen).filter(|&(_, seen)| !seen) {
            pattern[column] = value;
            if !solver.allows(part, &pattern)? {
                dead.push((column, value));
            }
        }
        pattern[column] = OPEN;
    }
    Ok(dead)
}

/// Walks only the allowed combinations, however many the impossible ones are.
fn count_exhaustive(
    solver: &mut Solver,
    columns: &[usize],
    rows: &[Vec<Index>],
    count: &mut Recount,
    keep_missing: usize,
) -> Result<(), CoverError> {
    let owed: Vec<Index> = columns.iter().map(|&column| solver.domains()[column].owed).collect();
    let values = rows.iter().flat_map(|row| columns.iter().map(|&column| row[column]));
    let values: Vec<Index> = values.collect();
    let mut held = FxHashSet::with_capacity_and_hasher(rows.len(), Default::default());
    let owes = |values: &&[Index]| values.iter().zip(&owed).all(|(value, owed)| value < owed);
    held.extend(values.chunks(columns.len()).filter(owes));

    let mut combinations = AllowedCombinations::new(solver, columns);
    let mut values = Vec::new();
    let mut missed = 0;
    while let Some(pattern) = combinations.next(solver)? {
        values.clear();
        values.extend(columns.iter().map(|&column| pattern[column]));
        if held.contains(&values[..]) {
            continue;
        }
        missed += 1;
        if u128::from(missed) > MAX_ROWS {
            return Err(CoverError::TooManyRows(missed.into()));
        }
        if count.missing.len() < keep_missing {
            count.missing.push(columns.iter().copied().zip(values.iter().copied()).collect());
        }
    }
    let covered = held.len() as u64;
    let total = owed.iter().map(|&owed| u128::from(owed)).fold(1, u128::saturating_mul);
    let impossible = u64::try_from(total - u128::from(covered + missed)).unwrap_or(u64::MAX);
    count.covered += covered;
    count.missed += missed;
    count.impossible = count.impossible.saturating_add(impossible);
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use itertools::iproduct;

    use super::*;
    use crate::cover::samples::{allowed_rows, column_sets, held, plain, random_problem, sum};
    use crate::cover::{FOREIGN, Problem};

    fn count_in(
        problem: &Problem,
        rows: &[Vec<Index>],
        keep: usize,
    ) -> Result<Recount, CoverError> {
        recount(&mut problem.solver(), &problem.groups, rows, keep)
    }

    #[test]
    fn random_tables_agree_with_brute_force() {
        for seed in 0..400 {
            let problem = random_problem(seed);
            let allowed = allowed_rows(&problem);
            if allowed.is_empty() {
                assert_eq!(count_in(&problem, &[], 0), Err(CoverError::Contradiction));
                continue;
            }
            let mut rows: Vec<_> = allowed.iter().skip(1).step_by(7).take(12).cloned().collect();
            if let Some(cell) = rows.first_mut().and_then(|row| row.last_mut()) {
                *cell = FOREIGN;
            }
            let (possible, covered) = (held(&problem, &allowed), held(&problem, &rows));
            let total: u64 = column_sets(&problem).values().sum();
            let values = problem.columns.iter().enumerate();
            let values = values.flat_map(|(at, column)| iproduct!([at], 0..column.owed));
            let dead = values.filter(|&(at, value)| allowed.iter().all(|row| row[at] != value));

            let count = count_in(&problem, &rows, usize::MAX).unwrap();
            assert_eq!(count.covered, covered.len() as u64, "{problem:?}");
            assert_eq!(count.impossible, total - possible.len() as u64, "{problem:?}");
            assert_eq!(count.missed, count.missing.len() as u64);
            assert_eq!(BTreeSet::from_iter(count.missing.clone()), &possible - &covered);
            assert_eq!(count.dead, dead.collect::<Vec<_>>());

            let missing = count.missing.iter().take(2).cloned().collect();
            assert_eq!(count_in(&problem, &rows, 2), Ok(Recount { missing, ..count }));
        }
    }

    #[test]
    fn a_foreign_row_makes_nothing_else_possible() {
        let mut problem = plain(&[2, 2, 2], 2);
        problem.constraints.push(problem.circuit.is(0, 0));
        let count = count_in(&problem, &[vec![1, FOREIGN, 0]], 0).unwrap();
        assert_eq!((count.covered, count.impossible, count.missed), (1, 3, 8));
    }

    #[test]
    fn wide_columns_are_counted() {
        let rows = [vec![0, 0, 0], vec![299, 0, 199], vec![299, 0, FOREIGN]];
        let count = count_in(&plain(&[300, 100, 200], 2), &rows, 1).unwrap();
        assert_eq!((count.covered, count.missed), (6, 30_000 + 60_000 + 20_000 - 6));
        assert_eq!(count.missing, [[(0, 0), (1, 1)]]);
    }

    #[test]
    fn a_huge_impossible_space_saturates() {
        let mut problem = plain(&[2; 80], 80);
        let gate = sum(&mut problem, &Vec::from_iter(0..80), |total| total <= 1);
        problem.constraints.push(gate);
        let count = count_in(&problem, &[vec![0; 80]], 0).unwrap();
        assert_eq!((count.covered, count.missed, count.impossible), (1, 80, u64::MAX));
    }
}
