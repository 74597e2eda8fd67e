//! Runs independent searches and keeps the best, whichever threads they ran on.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::budget::Budget;
use super::plan::Plan;
use super::search::RowSearch;
use super::tally::Tally;
use super::{Row, Settings};
use crate::logic::Solver;
use crate::options::{Effort, Monitor};
use crate::random::Random;

const MAX_EFFORT_LANES: usize = 4;
/// How much longer than at `normal` effort each of those lanes searches.
const MAX_EFFORT_FACTOR: u64 = 25;
/// The most steps that one of those lanes takes.
const MAX_EFFORT_STEPS: u64 = 1_500_000_000;
/// The combinations that may be tallied at one time, at six bytes each.
const MAX_TALLIED: u64 = 120_000_000;
/// The most steps that setting up a tally may take.
const MAX_SETUP: u64 = 3_000_000_000;

/// How much searching a problem gets.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    lanes: usize,
    threads: usize,
    /// The steps that each lane takes to tally the rows, and then to search.
    setup: u64,
    steps: u64,
}

impl Schedule {
    /// `None` where there is to be no search, or no room for one.
    pub fn new(plan: &Plan, rows: usize, settings: &Settings) -> Option<Self> {
        let setup = plan.column_sets().saturating_mul(rows as u64);
        let room = MAX_TALLIED.checked_div(plan.combinations())? as usize;
        if room == 0 || setup > MAX_SETUP || rows > Tally::MAX_ROWS {
            return None;
        }
        // Counting the cores reads several files, so it waits until there is a use for them.
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let (lanes, threads, steps) = match settings.effort {
            _ if settings.deadline.is_some() => {
                // Each lane has a tally of its own, so more of them than cores only waste memory.
                let lanes = settings.threads.unwrap_or(usize::MAX).min(cores()).clamp(1, room);
                (lanes, lanes, u64::MAX)
            }
            Effort::Fast => return None,
            Effort::Normal => (1, 1, normal_steps(plan)),
            Effort::Max => {
                let threads = settings.threads.unwrap_or_else(cores).clamp(1, room);
                let steps = (normal_steps(plan) * MAX_EFFORT_FACTOR).min(MAX_EFFORT_STEPS);
                (MAX_EFFORT_LANES, threads, steps)
            }
        };
        Some(Schedule { lanes, threads: threads.min(lanes), setup, steps })
    }

    pub fn total_steps(&self) -> u64 {
        self.steps.saturating_add(self.setup).saturating_mul(self.lanes as u64)
    }
}

/// Nearly nothing for a few columns, some milliseconds for a pairwise problem, and at most a
/// second or two.
fn normal_steps(plan: &Plan) -> u64 {
    let strength = plan.groups.iter().map(|group| group.strength as u32).max().unwrap_or(1);
    let for_few_columns = plan.column_sets() * 600 * 8_u64.pow(strength);
    let for_few_values = plan.combinations() * 2_000;
    let for_the_rest = 6_000_000 + plan.combinations() * 60;
    for_few_columns.min(for_few_values).min(for_the_rest).min(300_000_000)
}

pub(super) struct Lanes<'a> {
    pub plan: &'a Plan,
    pub fixed: &'a [Row],
    /// A complete array to start from.
    pub rows: &'a [Row],
    pub lower_bound: usize,
    pub settings: &'a Settings<'a>,
}

/// What the lanes share.
struct Race {
    next_lane: AtomicUsize,
    /// The lanes from this one on can no longer win.
    beaten: AtomicUsize,
    /// The smallest array yet and its lane. Among equals the first lane's is kept.
    best: Mutex<Option<(Vec<Row>, usize)>>,
}

impl Lanes<'_> {
    /// A smaller array, if any lane finds one.
    pub fn run(&self, schedule: Schedule, solver: &Solver) -> Option<Vec<Row>> {
        let race = &Race {
            next_lane: AtomicUsize::new(0),
            beaten: AtomicUsize::new(schedule.lanes),
            best: Mutex::new(None),
        };
        let forks = solver.forks();
        let work = || {
            loop {
                let lane = race.next_lane.fetch_add(1, Relaxed);
                if lane >= race.beaten.load(Relaxed) {
                    return;
                }
                self.run_lane(lane, schedule, race, forks());
            }
        };
        thread::scope(|scope| {
            for _ in 1..schedule.threads {
                // If the system has no thread to give, the others take its lanes.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        race.best.lock().unwrap_or_else(PoisonError::into_inner).take().map(|(rows, _)| rows)
    }

    fn run_lane(&self, lane: usize, schedule: Schedule, race: &Race, solver: Solver) {
        let Settings { seed, deadline, monitor, .. } = *self.settings;
        let is_called_off =
            || lane >= race.beaten.load(Relaxed) || monitor.is_some_and(Monitor::should_stop);
        let setup = &mut Budget::new(u64::MAX, deadline, &is_called_off);
        let Some(tally) = Tally::new(self.plan, self.rows, |steps| setup.spend(steps)) else {
            return;
        };
        let budget = &mut Budget::new(schedule.steps, deadline, &is_called_off);
        let mut search =
            RowSearch::new(tally, self.fixed, solver, Random::new(seed, 1 + lane as u64));
        while search.shrink(budget) {
            let size = search.len();
            let mut best = race.best.lock().unwrap_or_else(PoisonError::into_inner);
            let record = best.as_ref().map_or((usize::MAX, 0), |(rows, lane)| (rows.len(), *lane));
            if (size, lane) < record {
                *best = Some((search.rows(), lane));
            }
            if let Some(monitor) = monitor.filter(|_| size < record.0) {
                monitor.improved(size, self.lower_bound);
            }
            if size <= self.lower_bound {
                // Without a deadline, an earlier lane must get its chance to reach the bound too.
                race.beaten.fetch_min(if deadline.is_some() { 0 } else { lane }, Relaxed);
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;
    use crate::cover::plan::divide;
    use crate::cover::samples::{plain, settings};

    #[test]
    fn a_timed_search_has_no_more_lanes_than_cores() {
        let problem = plain(&[3; 6], 2);
        let (_, plan) = divide(&problem, problem.solver().domains());
        let (threads, deadline) = (Some(1_000_000), Some(Instant::now()));
        let settings = Settings { threads, deadline, ..settings(Effort::Max) };
        let schedule = Schedule::new(&plan, 20, &settings).unwrap();
        assert_eq!(schedule.lanes, thread::available_parallelism().unwrap().get());
    }
}
