//! Sees to it that some case meets a condition: one that is there already, or a new one.

use std::collections::BTreeSet;

use super::Planner;
use super::seeds::{Seed, Status};
use crate::expr::{ColumnId, Cond, Test, Walk};
use crate::grid::{Law, LawKind};
use crate::spec::{Pick, Pins};

pub(super) struct Need {
    goal: Cond,
    /// With [`Status::Value`], that column is missing.
    status: Status,
    columns: BTreeSet<ColumnId>,
    /// Whether the other values should differ from case to case, and so cover more combinations.
    is_varied: bool,
}

impl Need {
    pub fn ordinary(goal: Cond, status: Status) -> Need {
        let goal = match status {
            Status::Value(id) => Cond::All(vec![goal, Cond::test(id, Test::Present).negated()]),
            _ => goal,
        };
        Need { columns: goal.columns(), goal, status, is_varied: false }
    }

    pub fn varied(goal: Cond, status: Status) -> Need {
        Need { is_varied: status == Status::Valid, ..Need::ordinary(goal, status) }
    }
}

impl Planner<'_> {
    /// Whether some case now meets the need.
    pub(super) fn meet(&mut self, need: &Need) -> bool {
        let context = self.context;
        let linked = context.laws.linked(need.columns.iter().copied());
        let mut is_met = false;
        for seed in self.seeds.iter_mut().filter(|seed| seed.status == need.status) {
            let is_of_use =
                if seed.doubtful.is_empty() { !is_met } else { seed.doubtful.is_subset(&linked) };
            if is_of_use
                && need.columns.iter().all(|id| seed.pins.contains_key(id))
                && need.goal.holds(&context.model.cells(&seed.pins))
            {
                seed.vouch(&linked);
                is_met = true;
            }
        }
        if is_met {
            return true;
        }
        let seed = self.find(need).and_then(|pins| match need.status {
            Status::Valid => Some(Seed::new(pins, Status::Valid)),
            status => self.judged(pins).ok().filter(|seed| seed.status == status),
        });
        seed.map(|seed| self.seeds.push(seed)).is_some()
    }

    /// Picks for the columns that the need reads, and for all that are linked to them.
    pub(super) fn find(&self, need: &Need) -> Option<Pins> {
        let context = self.context;
        let laws = context.laws.around(need.columns.iter().copied());
        let is_broken = |law: &&Law| match need.status {
            Status::Rule(at) => law.kind == LawKind::Rule(at),
            Status::Value(id) => law.kind == LawKind::Required(id),
            _ => false,
        };
        let (broken, kept): (Vec<&Law>, Vec<&Law>) = laws.into_iter().partition(is_broken);
        let broken: Vec<Cond> = broken.into_iter().map(|law| law.cond.clone().negated()).collect();
        let conds: Vec<&Cond> =
            [&need.goal].into_iter().chain(&broken).chain(Law::conds(&kept)).collect();
        let want = |id: ColumnId| -> &Pick {
            let values = &context.values[id.0];
            let varied =
                values.valid.get_index(scatter(self.seeds.len(), id.0) % values.valid.len());
            varied.filter(|_| need.is_varied).map_or(values.ordinary(), |(pick, _)| pick)
        };
        context.witness.find_near(&conds, &Pins::new(), &want).ok().flatten()
    }
}

/// A number without a pattern, the same on every machine.
fn scatter(row: usize, column: usize) -> usize {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (((row as u64) << 16) + column as u64 + 1).wrapping_mul(GOLDEN_RATIO);
    ((mixed ^ (mixed >> 29)).wrapping_mul(GOLDEN_RATIO) >> 40) as usize
}
