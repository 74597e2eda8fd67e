//! Whole searches, against brute force and known optima.

use std::sync::Mutex;
use std::time::Instant;

use itertools::Itertools;

use super::samples::{
    allowed_rows, column_sets, fits, held, is_allowed, plain, random_problem, settings, sum,
};
use super::*;
use crate::logic::Index;
use crate::options::{Effort, MACRO_STEP_LIMIT, Monitor};
use crate::random::Random;

fn check_against_brute_force(problem: &Problem, settings: &Settings) {
    let allowed = allowed_rows(problem);
    let stuck = problem.seeds.iter().position(|seed| !allowed.iter().any(|row| fits(seed, row)));
    let result = cover(problem, settings);
    if allowed.is_empty() {
        return assert_eq!(result.unwrap_err(), CoverError::Contradiction);
    } else if let Some(seed) = stuck {
        return assert_eq!(result.unwrap_err(), CoverError::Seed(seed));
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
                assert!(!needless, "a needless auxiliary value in {row:?} of {problem:?}");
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
    assert_eq!(forecast(&wide), Err(CoverError::TooManyCombinations(pairs)));
    assert_eq!(forecast(&plain(&[2000, 2000, 2], 2)), Err(CoverError::TooManyRows(4_000_000)));
    assert_eq!(forecast(&plain(&[10_000; 2000], 2000)), Err(CoverError::TooManyRows(u128::MAX)));

    let mut half = plain(&[2; 41], 41);
    let gate = sum(&mut half, &Vec::from_iter(0..41), |total| total <= 20);
    half.constraints.push(gate);
    assert_eq!(
        cover(&half, &settings(Effort::Fast)).unwrap_err(),
        CoverError::TooManyRows(1 << 40)
    );
}

#[test]
fn every_combination_is_refused_under_many_small_constraints() {
    let (mut problem, random) = (plain(&[2; 600], 600), &mut Random::new(0, 0));
    for column in 1..600 {
        let needed = [0; 2].map(|_| problem.circuit.is(random.below(column), 1));
        let absent = problem.circuit.is(column, 0);
        problem.constraints.push(problem.circuit.or(needed.into_iter().chain([absent])));
    }
    assert!(matches!(forecast(&problem), Err(CoverError::TooManyRows(_))));
}

/// Large enough for the search to have work to do, and small enough for brute force.
fn constrained_problem(seed: u64) -> Problem {
    let random = &mut Random::new(seed, 0);
    let sizes: Vec<Index> = (0..7).map(|_| 2 + random.below(3) as Index).collect();
    let mut problem = plain(&sizes, 2);
    let target = 2 + random.below(3);
    let gate = sum(&mut problem, &[3, 0, 2, 1], |total| total == target || total > 6);
    problem.constraints.push(gate);
    for _ in 0..3 {
        let cells = [0; 2].map(|_| problem.circuit.is(random.below(7), random.below(2) as Index));
        let both = problem.circuit.and(cells);
        problem.constraints.push(problem.circuit.not(both));
    }
    problem.columns[random.below(7)].owed -= 1;
    problem.columns[6].weights = (0..problem.columns[6].owed).map(|v| 1 + u32::from(v)).collect();
    problem.groups.push(Group { columns: vec![1, 3, 4, 5], strength: 1 + random.below(4) });
    for _ in 0..random.below(3) {
        let mut seed = vec![Cell::Open; 7];
        seed[random.below(7)] = Cell::Value(1);
        problem.seeds.push(seed);
    }
    problem
}

#[test]
fn searched_problems_agree_with_brute_force() {
    for seed in 0..30 {
        check_against_brute_force(&constrained_problem(seed), &settings(Effort::Normal));
    }
}

/// A few columns under many clauses, and then enough constant ones for the search of pairs.
fn tangled_problem(seed: u64, columns: usize) -> Problem {
    let random = &mut Random::new(seed, 0);
    let size = |at| if at < columns { 2 + Index::from(random.one_in(4)) } else { 1 };
    let sizes: Vec<Index> = (0..columns.max(32)).map(size).collect();
    let mut problem = plain(&sizes, 2);
    for _ in 0..1 + random.below(columns) {
        let cells = 0..2 + random.below(2);
        let cells =
            cells.map(|_| problem.circuit.is(random.below(columns), random.below(2) as Index));
        let cells = cells.collect_vec();
        let all = problem.circuit.and(cells);
        problem.constraints.push(problem.circuit.not(all));
    }
    for column in columns..sizes.len() {
        problem.constraints.push(problem.circuit.is(column, 0));
    }
    problem
}

#[test]
fn the_search_of_pairs_agrees_with_brute_force() {
    for seed in 0..40 {
        let (mut problem, random) = (tangled_problem(seed, 7), &mut Random::new(seed, 1));
        // Some columns that owe nothing, an auxiliary value, and seeds.
        problem.groups[0].columns = (random.below(3)..7).collect();
        problem.columns[random.below(7)].owed -= Index::from(random.one_in(3));
        for _ in 0..random.below(3) {
            let mut seed = vec![Cell::Open; 32];
            seed[random.below(7)] = Cell::Value(1);
            problem.seeds.push(seed);
        }
        check_against_brute_force(&problem, &settings(Effort::Normal));
    }
}

/// Whether so many of the `rows`, each given as its combinations, hold all that are `missing`.
fn can_cover(missing: u128, rows: &[u128], count: usize) -> bool {
    let holders = |bit: u32| rows.iter().filter(move |&&row| row >> bit & 1 == 1);
    let bits = (0..u128::BITS).filter(|&bit| missing >> bit & 1 == 1);
    let Some(rarest) = bits.min_by_key(|&bit| holders(bit).count()) else { return true };
    let most = rows.iter().map(|row| (row & missing).count_ones()).max().unwrap_or(0);
    most as usize * count >= missing.count_ones() as usize
        && holders(rarest).any(|row| can_cover(missing & !row, rows, count - 1))
}

#[test]
fn no_lower_bound_exceeds_the_true_minimum() {
    let mut raised = 0;
    for seed in 0..120 {
        let problem = match seed % 3 {
            0 => Problem { seeds: Vec::new(), ..random_problem(seed) },
            _ => Problem { groups: plain(&[2; 5], 2).groups, ..tangled_problem(seed, 5) },
        };
        let allowed = allowed_rows(&problem);
        let wanted = Vec::from_iter(held(&problem, &allowed));
        if !(1..=64).contains(&allowed.len()) || !(1..=64).contains(&wanted.len()) {
            continue;
        }
        let bits = |row: &Row| {
            let is_held =
                |cells: &Vec<(usize, Index)>| cells.iter().all(|cell| row[cell.0] == cell.1);
            wanted.iter().positions(is_held).map(|bit| 1 << bit).sum()
        };
        let rows: Vec<u128> = allowed.iter().map(bits).collect();
        // A first array is often too large, which must not raise the bound.
        for effort in [Effort::Fast, Effort::Normal] {
            let array = cover(&problem, &settings(effort)).unwrap();
            let solver = &problem.solver();
            let known = shown_bound(&problem, solver, &array.rows);
            let is_exact = problem.columns.iter().all(|column| column.owed == column.size);
            let proved = match is_exact {
                true => {
                    proved_bound(&problem, solver, &array.rows, (known, Effort::Normal), &|| false)
                }
                false => known,
            };
            let bound = proved.max(array.lower_bound);
            assert!(!can_cover((1 << wanted.len()) - 1, &rows, bound - 1), "{bound}: {problem:?}");
            raised += usize::from(proved > known);
        }
    }
    assert!(raised > 25, "only {raised} bounds came from pairs that exclude each other");
}

#[test]
fn narrow_columns_catch_up_with_the_wide_ones() {
    let mut problem = plain(&[&[6, 6, 6, 5, 5, 5, 5][..], &[2; 30]].concat(), 2);
    let gate = sum(&mut problem, &[0, 8, 9], |total| total != 2);
    problem.constraints.push(gate);
    let [first, rows] =
        [Effort::Fast, Effort::Normal].map(|it| cover(&problem, &settings(it)).unwrap().rows);
    assert!(rows.len() < first.len() && rows.iter().all(|row| is_allowed(&problem, row)));
    assert_eq!(held(&problem, &rows), held(&problem, &first));
}

#[test]
fn threads_never_change_the_rows() {
    // The first reaches its lower bound, which calls lanes off. The second never does. The third
    // gets the search of pairs.
    let problems = [&[5, 5, 4, 4, 4, 3, 3, 3, 3][..], &[3, 3, 3, 3, 3]].map(|sizes| {
        let mut problem = plain(sizes, 2);
        let gate = sum(&mut problem, &[2, 3, 4], |total| total != 1);
        problem.constraints.push(gate);
        problem
    });
    for problem in problems.into_iter().chain([tangled_problem(3, 7)]) {
        let on = |threads| {
            cover(&problem, &Settings { threads: Some(threads), ..settings(Effort::Max) })
        };
        let rows = on(1).unwrap().rows;
        assert!(rows.len() < cover(&problem, &settings(Effort::Fast)).unwrap().rows.len());
        assert_eq!(on(2).unwrap().rows, rows);
        assert_eq!(on(4).unwrap().rows, rows);
    }
}

#[test]
fn known_optima_are_reached_and_proved() {
    let optima: [(&[Index], _, _); 6] = [
        (&[3; 4], 2, 9),
        (&[7; 8], 2, 49),
        (&[2; 100], 2, 10),
        (&[5; 6], 3, 125),
        (&[70, 66, 65, 2], 2, 70 * 66),
        (&[200, 100, 3], 1, 200),
    ];
    for (sizes, strength, optimum) in optima {
        let array = cover(&plain(sizes, strength), &settings(Effort::Normal)).unwrap();
        assert_eq!((array.rows.len(), array.lower_bound), (optimum, optimum), "{sizes:?}");
    }
}

#[test]
fn free_cells_follow_the_weights() {
    for effort in [Effort::Fast, Effort::Normal] {
        let mut problem = plain(&[10, 10, 10, 10, 2], 2);
        problem.columns[4].weights = vec![1, 100];
        let rows = cover(&problem, &settings(effort)).unwrap().rows;
        let light = rows.iter().filter(|row| row[4] == 0).count();
        assert!((10..rows.len() / 4).contains(&light), "{light} of {}", rows.len());
    }
}

/// Asks to stop once it has heard of this many arrays.
struct Impatient(usize, Mutex<Vec<usize>>);

impl Monitor for Impatient {
    fn improved(&self, cases: usize, _: usize) {
        self.1.lock().unwrap().push(cases);
    }

    fn should_stop(&self) -> bool {
        self.1.lock().unwrap().len() >= self.0
    }
}

#[test]
fn a_stopped_search_gives_the_best_array_so_far() {
    let problem = plain(&[7, 6, 6, 6, 5, 5, 5, 4, 4, 4, 4, 4], 2);
    let stopping = |monitor| Settings { monitor: Some(monitor), ..settings(Effort::Max) };
    let (at_once, soon) = (Impatient(0, Mutex::default()), Impatient(2, Mutex::default()));
    assert_eq!(cover(&problem, &stopping(&at_once)).unwrap_err(), CoverError::Stopped);

    let rows = cover(&problem, &stopping(&soon)).unwrap().rows;
    let sizes = soon.1.lock().unwrap();
    assert!(sizes.len() >= 2 && sizes.is_sorted_by(|before, after| before > after));
    assert_eq!(sizes.last(), Some(&rows.len()));
    assert_eq!(held(&problem, &rows).len() as u64, column_sets(&problem).values().sum::<u64>());
}

#[test]
fn a_deadline_in_the_past_still_gives_a_complete_array() {
    let settings =
        Settings { deadline: Some(Instant::now()), threads: Some(2), ..settings(Effort::Max) };
    check_against_brute_force(&constrained_problem(1), &settings);
}

#[test]
fn the_step_limit_refuses_but_never_changes_the_rows() {
    let limited = Settings { step_limit: Some(MACRO_STEP_LIMIT), ..settings(Effort::Normal) };
    assert_eq!(cover(&plain(&[5; 200], 3), &limited).unwrap_err(), CoverError::TooManySteps);
    let problem = plain(&[5, 5, 4, 4, 4, 3, 3], 2);
    let free = cover(&problem, &settings(Effort::Normal)).unwrap();
    assert_eq!(cover(&problem, &limited).unwrap().rows, free.rows);
}
