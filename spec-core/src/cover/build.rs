//! The stages of making an array, in order.

use super::greedy::Greedy;
use super::lanes::{Lanes, Schedule};
use super::meter::Meter;
use super::plan::Plan;
use super::{Array, CoverError, Problem, Row, Settings};
use super::{bound, draft, greedy, limits, listing, plan, polish, start};
use crate::logic::{OPEN, Solver};
use crate::options::Effort;
use crate::random::Random;

/// Finds few allowed rows that hold every allowed combination of the problem's groups.
pub(crate) fn cover(problem: &Problem, settings: &Settings) -> Result<Array, CoverError> {
    limits::check_combinations(problem)?;
    let mut solver = problem.solver();
    if !solver.is_satisfiable()? {
        return Err(CoverError::Contradiction);
    }
    limits::check_rows(problem, &solver)?;
    let seeds = draft::from_seeds(problem, &mut solver)?;
    let (listed, plan) = plan::divide(problem, solver.domains());
    let mut builder = Builder {
        problem,
        settings,
        plan: &plan,
        solver,
        random: Random::new(settings.seed, 0),
        meter: Meter::new(settings),
        fixed: seeds.clone(),
        lower_bound: seeds.len().max(1),
    };
    builder.list(&listed)?;
    let rows = builder.construct(&seeds)?;
    let mut rows = builder.shrink(rows)?;
    for (number, row) in rows.iter_mut().enumerate() {
        polish::drop_auxiliary_values(&mut builder.solver, seeds.get(number), row)?;
    }
    polish::drop_repeats(&mut rows, seeds.len());
    Ok(Array {
        #[cfg(test)]
        lower_bound: builder.lower_bound.min(rows.len()),
        rows,
    })
}

struct Builder<'a> {
    problem: &'a Problem,
    settings: &'a Settings<'a>,
    plan: &'a Plan,
    solver: Solver<'a>,
    random: Random,
    meter: Meter<'a>,
    /// The seeds and the listed rows. The answer starts with them, and keeps the cells they set.
    fixed: Vec<Row>,
    lower_bound: usize,
}

impl Builder<'_> {
    fn list(&mut self, groups: &[Vec<usize>]) -> Result<(), CoverError> {
        for columns in groups {
            let count = listing::list(columns, &mut self.fixed, &mut self.solver, &mut self.meter)?;
            self.lower_bound = self.lower_bound.max(count);
        }
        Ok(())
    }

    /// The first complete array, with no cell open.
    fn construct(&mut self, seeds: &[Row]) -> Result<Vec<Row>, CoverError> {
        let Builder { problem, plan, solver, random, meter, fixed, .. } = self;
        meter.afford(plan.combinations().saturating_mul(greedy::STEPS_PER_COMBINATION))?;
        let mut greedy = Greedy::new(plan, solver, random, meter);
        let mut rows = fixed.clone();
        let is_plain = fixed.is_empty() && problem.constraints.is_empty();
        match if is_plain { start::perfect(&mut greedy)? } else { None } {
            Some(perfect) => rows = perfect,
            None => _ = greedy.extend(&mut rows, usize::MAX)?,
        }
        if rows.is_empty() {
            rows.push(vec![OPEN; problem.columns.len()]);
        }
        self.lower_bound =
            self.lower_bound.max(bound::lower_bound(plan, greedy.solver, seeds, &rows));
        match start::improve(&mut greedy, fixed, self.lower_bound, self.settings.effort, &mut rows)
        {
            Ok(()) | Err(CoverError::Stopped) => {}
            Err(error) => return Err(error),
        }
        // A fast array is final, or just a step towards another.
        if let Some(monitor) =
            self.settings.monitor.filter(|_| self.settings.effort != Effort::Fast)
        {
            monitor.improved(rows.len(), self.lower_bound);
        }
        for row in &mut rows {
            draft::fill(&problem.columns, solver, random, row)?;
        }
        Ok(rows)
    }

    fn shrink(&mut self, rows: Vec<Row>) -> Result<Vec<Row>, CoverError> {
        let Builder { problem, settings, plan, ref fixed, lower_bound, .. } = *self;
        let can_shrink = rows.len() > lower_bound.max(fixed.len());
        let Some(schedule) = Schedule::new(plan, rows.len(), settings).filter(|_| can_shrink)
        else {
            return Ok(rows);
        };
        self.meter.afford(schedule.total_steps())?;
        let lanes = Lanes { plan, fixed, rows: &rows, lower_bound, settings };
        let Some(mut rows) = lanes.run(schedule, &self.solver) else { return Ok(rows) };
        let Builder { solver, random, .. } = self;
        polish::follow_weights(&problem.columns, plan, fixed, solver, random, &mut rows);
        Ok(rows)
    }
}
