//! The solvers against brute force.

use itertools::Itertools;

use super::*;
use crate::cover::samples::{allowed_rows, is_allowed, random_problem};

fn fits(domains: &[Domain], pattern: &[Index], row: &[Index]) -> bool {
    itertools::izip!(domains, pattern, row).all(|(domain, &wanted, &value)| match wanted {
        OPEN => true,
        ANY_OWED => value < domain.owed,
        _ => value == wanted,
    })
}

#[test]
fn diagrams_and_sat_agree_with_brute_force() {
    for seed in 0..300 {
        let problem = random_problem(seed);
        let allowed = allowed_rows(&problem);
        let domains = problem.solver().domains().to_vec();
        let sat =
            Solver::with_diagrams(&problem.circuit, &problem.constraints, domains.clone(), false);
        for mut solver in [problem.solver(), sat] {
            assert_eq!(solver.is_satisfiable(), Ok(!allowed.is_empty()));
            if allowed.is_empty() {
                continue;
            }
            for turn in 0..12 {
                let cell = |column: usize| match (turn + column * (1 + turn / 4)) % 4 {
                    _ if solver.part_of(column).is_none() => OPEN,
                    0 => turn as Index % domains[column].size,
                    1 if domains[column].owed > 0 => ANY_OWED,
                    _ => OPEN,
                };
                let pattern = (0..domains.len()).map(cell).collect_vec();
                let mut row = domains.iter().map(|domain| domain.size - 1).collect_vec();
                let found =
                    (0..solver.parts()).all(|p| solver.complete(p, &pattern, &mut row).unwrap());
                assert_eq!(found, allowed.iter().any(|row| fits(&domains, &pattern, row)));
                assert!(!found || (fits(&domains, &pattern, &row) && is_allowed(&problem, &row)));
            }

            let columns = (0..domains.len()).step_by(2).collect_vec();
            let owing = allowed.iter().filter(|r| columns.iter().all(|&c| r[c] < domains[c].owed));
            let distinct = owing.unique_by(|row| row.iter().step_by(2).collect_vec()).count();
            assert_eq!(count_combinations(&solver, &columns), Ok(distinct as u128));
        }
    }
}

#[test]
fn leeway_refuses_just_what_no_allowed_row_has() {
    for problem in (0..300).map(random_problem) {
        let (allowed, mut solver) = (allowed_rows(&problem), problem.solver());
        let Some(first) = allowed.first() else { continue };
        let mut pattern = vec![OPEN; first.len()];
        pattern[0] = first[0];
        for part in 0..solver.parts() {
            let mut refusals = Refusals::default();
            refusals.update(&mut solver, part, &pattern);
            let open = solver.columns(part).iter().filter(|&&column| column > 0).collect_vec();
            for &&column in open.iter().filter(|_| open.len() > 1) {
                for value in 0..problem.columns[column].size {
                    let occurs = allowed.iter().any(|r| r[0] == first[0] && r[column] == value);
                    assert_eq!(refusals.refuses(&solver, column, value), !occurs);
                }
            }
        }
    }
}
