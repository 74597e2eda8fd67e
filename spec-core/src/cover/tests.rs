use itertools::Itertools;

use super::samples::{allowed_rows, fits, held, is_allowed, plain, random_problem, sum};
use super::*;
use crate::logic::Index;
use crate::options::Effort;

fn settings(effort: Effort) -> Settings<'static> {
    Settings { effort, seed: 1, threads: 1, deadline: None, step_limit: None, monitor: None }
}

fn check_against_brute_force(problem: &Problem, settings: &Settings) {
    let allowed = allowed_rows(problem);
    let stuck = problem.seeds.iter().position(|seed| !allowed.iter().any(|row| fits(seed, row)));
    let result = cover(problem, settings);
    if allowed.is_empty() {
        return assert_eq!(result.unwrap_err(), Failure::Contradiction);
    } else if let Some(seed) = stuck {
        return assert_eq!(result.unwrap_err(), Failure::Seed(seed));
    }
    let Array { rows, lower_bound } = result.unwrap();
    assert_eq!(held(problem, &rows), held(problem, &allowed), "{problem:?}");
    assert!((problem.seeds.len().max(1)..=rows.len()).contains(&lower_bound), "{problem:?}");
    for (number, row) in rows.iter().enumerate() {
        assert!(is_allowed(problem, row), "{problem:?}");
        let seed = problem.seeds.get(number);
        assert!(seed.map_or(!rows[..number].contains(row), |seed| fits(seed, row)), "{problem:?}");
        for (at, column) in problem.columns.iter().enumerate() {
            let cell = seed.map_or(Cell::Open, |seed| seed[at]);
            assert_eq!(cell == Cell::Foreign, row[at] == FOREIGN);
            if cell == Cell::Open && row[at] >= column.owed {
                let swapped = |value| [&row[..at], &[value], &row[at + 1..]].concat();
                let needless = (0..column.owed).any(|value| is_allowed(problem, &swapped(value)));
                assert!(!needless, "a needless spare in {row:?} of {problem:?}");
            }
        }
    }
}

#[test]
fn random_problems_agree_with_brute_force() {
    for seed in 0..600 {
        let effort = if seed % 2 == 0 { Effort::Fast } else { Effort::Normal };
        check_against_brute_force(&random_problem(seed), &settings(effort));
    }
}

#[test]
fn a_group_of_all_columns_is_listed_in_order_without_walking_the_space() {
    let mut problem = plain(&[2; 60], 60);
    let gate = sum(&mut problem, &Vec::from_iter(0..60), |total| total <= 2);
    problem.constraints.push(gate);
    let array = cover(&problem, &settings(Effort::Normal)).unwrap();
    assert_eq!(array.rows.len(), 1 + 60 + 60 * 59 / 2);
    assert_eq!(array.lower_bound, array.rows.len());
    assert!(array.rows.iter().tuple_windows().all(|(before, after)| before < after));
}

#[test]
fn seeds_that_cover_everything_come_back_alone() {
    let mut problem = plain(&[4, 3, 3, 5, 2, 2], 2);
    let rows = cover(&problem, &settings(Effort::Fast)).unwrap().rows;
    let seed = |row: &Vec<Index>| row.iter().copied().map(Cell::Value).collect();
    problem.seeds = rows.iter().map(seed).collect();
    assert_eq!(cover(&problem, &settings(Effort::Max)).unwrap().rows, rows);
}

#[test]
fn limits_are_judged_on_counts() {
    let pairs = 2000 * 1999 / 2 * 100 * 100;
    let mut wide = plain(&[100; 2000], 2);
    wide.groups.push(Group { columns: (0..1000).collect(), strength: 2 });
    assert_eq!(forecast(&wide), Err(Failure::TooManyCombinations(pairs)));
    assert_eq!(forecast(&plain(&[2000, 2000, 2], 2)), Err(Failure::TooManyRows(4_000_000)));
    assert_eq!(forecast(&plain(&[10_000; 2000], 2000)), Err(Failure::TooManyRows(u128::MAX)));

    let mut half = plain(&[2; 41], 41);
    let gate = sum(&mut half, &Vec::from_iter(0..41), |total| total <= 20);
    half.constraints.push(gate);
    assert_eq!(cover(&half, &settings(Effort::Fast)).unwrap_err(), Failure::TooManyRows(1 << 40));
}
