//! Completes an array one column at a time: IPOG (Lei et al., ECBS 2007), with a solver.

use std::collections::VecDeque;

use super::draft::try_place;
use super::meter::Meter;
use super::missing::{Cursor, Missing};
use super::plan::Plan;
use super::{CoverError, Row};
use crate::logic::{Index, OPEN, Refusals, Solver};
use crate::random::Random;

/// About the least that building an array costs.
pub(super) const STEPS_PER_COMBINATION: u64 = 4;
/// The rows that one combination is offered to before it gets its own.
const MAX_OFFERS: usize = 2_000;
/// What placing a combination in a row costs, in steps.
const PLACE_STEPS: u64 = 30;
/// From this many values on, it pays to look for a perfect one before weighing them all.
const MANY_VALUES: usize = 64;

pub(super) struct Greedy<'a, 'p, 'm> {
    pub plan: &'a Plan,
    pub solver: &'a mut Solver<'p>,
    pub random: &'a mut Random,
    pub meter: &'a mut Meter<'m>,
    /// One for each row.
    refusals: Vec<Refusals>,
}

impl<'a, 'p, 'm> Greedy<'a, 'p, 'm> {
    pub fn new(
        plan: &'a Plan,
        solver: &'a mut Solver<'p>,
        random: &'a mut Random,
        meter: &'a mut Meter<'m>,
    ) -> Self {
        Greedy { plan, solver, random, meter, refusals: Vec::new() }
    }

    /// Sets open cells and adds rows until every allowed combination is held. Cells that nothing
    /// needs stay open. Gives up, with `false`, once there are `limit` rows.
    pub fn extend(&mut self, rows: &mut Vec<Row>, limit: usize) -> Result<bool, CoverError> {
        self.refusals = vec![Refusals::default(); rows.len()];
        for (done, &column) in self.plan.order.iter().enumerate() {
            let owed = usize::from(self.solver.domains()[column].owed);
            let mut missing = Missing::all(self.plan, column, owed);
            for row in rows.iter() {
                missing.strike(row);
                self.charge(&mut missing, 1)?;
            }
            self.grow_across(rows, column, &mut missing)?;
            if missing.len > 0 {
                self.grow_down(rows, &self.plan.order[..done], column, &mut missing)?;
            }
            if rows.len() >= limit {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn charge(&mut self, missing: &mut Missing, steps: u64) -> Result<(), CoverError> {
        self.meter.spend(steps + std::mem::take(&mut missing.steps) + self.solver.take_steps())
    }

    /// Gives each row the value that covers most, and among equals the one used least.
    fn grow_across(
        &mut self,
        rows: &mut [Row],
        column: usize,
        missing: &mut Missing,
    ) -> Result<(), CoverError> {
        let owed = usize::from(self.solver.domains()[column].owed);
        let (mut gains, mut uses) = (vec![0; owed], vec![0; owed]);
        for (number, row) in rows.iter_mut().enumerate().filter(|(_, row)| row[column] == OPEN) {
            if missing.len == 0 {
                break;
            }
            let start = self.random.below(owed);
            let mut place = |row: &mut Row, value: usize| {
                let refusals = Some(&mut self.refusals[number]);
                try_place(self.solver, row, &[(column, value as Index)], refusals)
            };
            let perfect = (owed >= MANY_VALUES).then(|| missing.perfect_value(row, start));
            if !perfect.flatten().map_or(Ok(false), |value| place(row, value))? {
                gains.fill(0);
                missing.add_gains(row, &mut gains);
                while let Some(value) = best_value(&gains, &uses, start) {
                    missing.steps += owed as u64;
                    if place(row, value)? {
                        break;
                    }
                    gains[value] = 0;
                }
            }
            if let Some(uses) = uses.get_mut(usize::from(row[column])) {
                *uses += 1;
                missing.strike(row);
            }
            self.charge(missing, PLACE_STEPS)?;
        }
        Ok(())
    }

    /// Puts each remaining combination in the first row with room for it, or in a new row.
    fn grow_down(
        &mut self,
        rows: &mut Vec<Row>,
        earlier: &[usize],
        column: usize,
        missing: &mut Missing,
    ) -> Result<(), CoverError> {
        let owed = usize::from(self.solver.domains()[column].owed);
        let has_room = |row: &Row| earlier.iter().any(|&column| row[column] == OPEN);
        // The rows with room, by their value in this column. The last queue has those without one.
        let mut queues = vec![VecDeque::new(); owed + 1];
        for (number, row) in rows.iter().enumerate() {
            if row[column] == OPEN {
                queues[owed].push_back(number);
            } else if usize::from(row[column]) < owed && has_room(row) {
                queues[usize::from(row[column])].push_back(number);
            }
        }

        let mut blank = vec![OPEN; self.solver.domains().len()];
        // Once one combination is impossible, it pays to learn all that its value rules out.
        let mut beside_value = vec![Refusals::default(); owed];
        let mut cursor = Cursor::default();
        while let Some(combination) = missing.pop(&mut cursor) {
            self.charge(missing, PLACE_STEPS)?;
            let cells = combination.cells();
            let own = cells[cells.len() - 1].1;
            let beside = &mut beside_value[usize::from(own)];
            if cells.iter().any(|&(column, value)| beside.refuses(self.solver, column, value)) {
                continue;
            }
            if !try_place(self.solver, &mut blank, cells, None)? {
                if let Some(part) = self.solver.part_of(column) {
                    blank[column] = own;
                    beside.update(self.solver, part, &blank);
                    blank[column] = OPEN;
                }
                continue;
            }
            let value = usize::from(blank[column]);
            let number = if let Some(at) = self.offer(rows, &queues[value], cells)? {
                let number = queues[value][at];
                if !has_room(&rows[number]) {
                    queues[value].remove(at);
                }
                number
            } else {
                let taken = self.offer(rows, &queues[owed], cells)?;
                let number = taken.and_then(|at| queues[owed].remove(at)).unwrap_or_else(|| {
                    rows.push(blank.clone());
                    self.refusals.push(Refusals::default());
                    rows.len() - 1
                });
                if has_room(&rows[number]) {
                    queues[value].push_back(number);
                }
                number
            };
            missing.strike(&rows[number]);
            for &(column, _) in cells {
                blank[column] = OPEN;
            }
        }
        Ok(())
    }

    /// Places the cells in one of the queue's latest rows, and returns its place in the queue.
    fn offer(
        &mut self,
        rows: &mut [Row],
        queue: &VecDeque<usize>,
        cells: &[(usize, Index)],
    ) -> Result<Option<usize>, CoverError> {
        let first = queue.len().saturating_sub(MAX_OFFERS);
        let mut taken = None;
        for (at, &row) in (first..).zip(queue.range(first..)) {
            if try_place(self.solver, &mut rows[row], cells, Some(&mut self.refusals[row]))? {
                taken = Some(at);
                break;
            }
        }
        self.meter.spend((taken.unwrap_or(queue.len()) - first) as u64 * 2)?;
        Ok(taken)
    }
}

/// `None` if no value gains anything. Full ties go to the first value from `start` on.
fn best_value(gains: &[u32], uses: &[u32], start: usize) -> Option<usize> {
    let (mut best, mut value) = (start, start);
    loop {
        value = if value + 1 == gains.len() { 0 } else { value + 1 };
        if value == start {
            return (gains[best] > 0).then_some(best);
        }
        if gains[value] > gains[best] || (gains[value] == gains[best] && uses[value] < uses[best]) {
            best = value;
        }
    }
}
