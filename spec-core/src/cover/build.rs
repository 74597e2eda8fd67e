//! The stages of making an array, in order.

use super::greedy::Greedy;
use super::meter::Meter;
use super::random::Random;
use super::{Array, Failure, Problem, Settings, bound, draft, limits, listing, plan, polish};
use crate::logic::OPEN;

/// Finds few allowed rows that hold every allowed combination of the problem's groups.
pub(crate) fn cover(problem: &Problem, settings: &Settings) -> Result<Array, Failure> {
    limits::check_combinations(problem)?;
    let mut solver = problem.solver();
    if !solver.is_satisfiable()? {
        return Err(Failure::Contradiction);
    }
    limits::check_rows(problem, &solver)?;
    let mut meter = Meter::new(settings);
    let mut random = Random::new(settings.seed, 0);

    let seeds = draft::from_seeds(problem, &mut solver)?;
    let (listed, plan) = plan::divide(problem, solver.domains());
    let mut rows = seeds.clone();
    let mut lower_bound = seeds.len().max(1);
    for columns in &listed {
        lower_bound = lower_bound.max(listing::list(columns, &mut rows, &mut solver, &mut meter)?);
    }
    Greedy { plan: &plan, solver: &mut solver, random: &mut random, meter: &mut meter }
        .extend(&mut rows)?;
    if rows.is_empty() {
        rows.push(vec![OPEN; problem.columns.len()]);
    }
    for row in &mut rows {
        draft::fill(&problem.columns, &mut solver, &mut random, row)?;
    }
    lower_bound = lower_bound.max(bound::lower_bound(&plan, &solver, &seeds, &rows));
    for (number, row) in rows.iter_mut().enumerate() {
        polish::drop_spares(&mut solver, seeds.get(number), row)?;
    }
    polish::drop_repeats(&mut rows, seeds.len());
    if let Some(monitor) = settings.monitor {
        monitor.improved(rows.len(), lower_bound);
    }
    Ok(Array { rows, lower_bound })
}
