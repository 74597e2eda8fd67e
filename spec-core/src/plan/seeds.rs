//! Rows that are decided before the search, in whole or in part.

use std::collections::BTreeSet;

use super::Planner;
use crate::cover::{Problem, cover};
use crate::expr::{ColumnId, Cond, Walk};
use crate::grid::{Law, Origin, QUICK};
use crate::judge::{self, Fault, Verdict, applies, flaws};
use crate::spec::{Pick, Pins};
use crate::witness::has_line;

#[derive(Debug, Clone)]
pub(crate) struct Seed {
    /// A valid seed may leave columns open, for the search to use. Any other has them all.
    pub pins: Pins,
    pub status: Status,
    /// The names that a given row uses for values with aliases.
    pub names: Pins,
    /// Columns whose values the spec no longer lists. A locked case stays only if something
    /// still needs such values.
    pub doubtful: BTreeSet<ColumnId>,
    /// It came from a table, and so stays whatever its values.
    pub is_extended: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Valid,
    /// This column's value is the only fault.
    Value(ColumnId),
    /// This rule is the only fault.
    Rule(usize),
    Faults,
}

impl Status {
    pub fn of(verdict: &Verdict) -> Status {
        match verdict.only_fault() {
            _ if verdict.is_valid() => Status::Valid,
            Some(Fault::Value(id, _)) => Status::Value(*id),
            Some(Fault::Rule(at)) => Status::Rule(*at),
            None => Status::Faults,
        }
    }
}

impl Seed {
    pub fn new(pins: Pins, status: Status) -> Seed {
        Seed { pins, status, names: Pins::new(), doubtful: BTreeSet::new(), is_extended: false }
    }

    /// Says that the values in these columns are needed.
    pub fn vouch(&mut self, columns: &BTreeSet<ColumnId>) {
        if self.doubtful.is_subset(columns) {
            self.doubtful.clear();
        }
    }
}

/// Values around some invalid ones, and the laws that they keep.
pub(super) struct Isolated<'l> {
    pub pins: Pins,
    pub kept: Vec<&'l Law>,
}

impl<'c> Planner<'c> {
    /// Makes a seed of a row that a user gave, or says why it cannot occur.
    pub(crate) fn adopt(&self, given: &Pins) -> Result<Seed, String> {
        let model = self.context.model;
        let unaliased = |(&id, pick): (&ColumnId, &Pick)| match pick {
            Pick::Value(value) => {
                (id, Pick::Value(model.column(id).field.unaliased(value).clone()))
            }
            other => (id, other.clone()),
        };
        let pins = self.settle(given.iter().map(unaliased).collect());
        let names = given.iter().filter(|(id, _)| !model.column(**id).field.aliases.is_empty());
        let names = names.map(|(&id, pick)| (id, pick.clone())).collect();
        let seed = if pins.len() == model.columns.len() {
            self.judged(pins)?
        } else {
            self.complete(pins)?
        };
        Ok(Seed { names, ..seed })
    }

    /// Adds what the pins imply: an object around each field, and no fields without an object.
    pub(super) fn settle(&self, mut pins: Pins) -> Pins {
        let model = self.context.model;
        for id in model.ids().rev() {
            if let (Some(parent), Some(Some(_))) =
                (model.column(id).parent, pins.get(&id).map(Pick::cell))
            {
                pins.entry(parent).or_insert(Pick::Opened);
            }
        }
        for id in model.ids() {
            if model
                .column(id)
                .parent
                .and_then(|parent| pins.get(&parent))
                .is_some_and(|pick| *pick != Pick::Opened)
            {
                pins.insert(id, Pick::Absent);
            }
        }
        pins
    }

    /// Fills the open columns with ordinary values, and asks the judge.
    pub(super) fn judged(&self, mut pins: Pins) -> Result<Seed, String> {
        let model = self.context.model;
        if pins.len() < model.columns.len() {
            for (&id, pick) in self.ordinary_row() {
                pins.entry(id).or_insert_with(|| pick.clone());
            }
            pins = self.settle(pins);
        }
        let inputs = self.assembler().assemble(&pins.values().collect::<Vec<_>>(), &pins);
        // A formula that fails is reported, with its case, when the suite is put together.
        let Ok(inputs) = inputs else { return Ok(Seed::new(pins, Status::Faults)) };
        let verdict = judge::judge(model, &judge::cells(model, &inputs));
        match verdict.breaches.first() {
            Some(breach) => Err(breach.describe(model)),
            None => Ok(Seed::new(pins, Status::of(&verdict))),
        }
    }

    fn complete(&self, mut pins: Pins) -> Result<Seed, String> {
        let context = self.context;
        let faulty: Vec<ColumnId> = pins
            .iter()
            .filter(|(id, pick)| self.is_faulty(**id, pick, &pins))
            .map(|(&id, _)| id)
            .collect();
        let laws = context.laws.around(pins.keys().copied());
        let found = faulty.is_empty().then(|| context.witness.find(&Law::conds(&laws), &pins));
        if let Some(Ok(Some(found))) = found {
            // The search can finish the row itself, unless it takes values that it does not have.
            let lines =
                found.keys().copied().filter(|&id| has_line(&context.model.column(id).field));
            let linked = context.laws.linked(lines);
            pins.extend(found.into_iter().filter(|(id, _)| linked.contains(id)));
            return Ok(Seed::new(pins, Status::Valid));
        }
        match self.isolate(&pins, &faulty) {
            Some(isolated) => self.judged(isolated.pins),
            None => {
                let laws: Vec<&Law> =
                    laws.into_iter().filter(|law| !matches!(law.origin, Origin::Rule(_))).collect();
                Err(format!(
                    "no values complete it under {}",
                    context.name_laws(&context.blame_over_ranges(&laws, &pins))
                ))
            }
        }
    }

    fn is_faulty(&self, id: ColumnId, pick: &Pick, pins: &Pins) -> bool {
        let model = self.context.model;
        let column = model.column(id);
        match pick {
            Pick::Opened | Pick::Derived => false,
            Pick::Absent if model.may_not_apply(id) => false,
            Pick::Absent
                if column.parent.is_some_and(|parent| pins.get(&parent) != Some(&Pick::Opened)) =>
            {
                false
            }
            Pick::Value(value) if column.formula.is_some() => {
                !self.context.values[id.0].valid.contains_key(&Pick::Value(value.clone()))
            }
            _ => !flaws(&column.field, pick.cell()).is_empty(),
        }
    }

    /// Finds values around the pins that keep every law that they can.
    pub(super) fn isolate(&self, pins: &Pins, faulty: &[ColumnId]) -> Option<Isolated<'c>> {
        let context = self.context;
        let applying: Vec<Cond> = faulty.iter().map(|&id| applies(context.model, id)).collect();
        let mut laws = context
            .laws
            .around(pins.keys().copied().chain(applying.iter().flat_map(Walk::columns)));
        let is_within = |id: ColumnId| context.model.lineage(id).any(|id| faulty.contains(&id));
        laws.retain(|law| !matches!(law.origin, Origin::Required(id) if is_within(id)));
        let find = |laws: &[&Law]| {
            let conds: Vec<&Cond> = applying.iter().chain(Law::conds(laws)).collect();
            context.witness.find(&conds, pins).ok().flatten()
        };
        if let Some(pins) = find(&laws) {
            return Some(Isolated { pins, kept: laws });
        }
        let reads_faulty = |law: &Law| faulty.iter().any(|id| law.columns.contains(id));
        let (mut optional, mut kept): (Vec<&Law>, Vec<&Law>) =
            laws.into_iter().partition(|law| match law.origin {
                Origin::Constraint(_) => reads_faulty(law) && !context.model.follows_pict,
                Origin::Required(id) => pins.contains_key(&id),
                Origin::Rule(_) => true,
                Origin::Allowed(_) => false,
            });
        // Breaking a law that reads no invalid value is a second fault, so those come first.
        optional.sort_by_key(|law| reads_faulty(law));
        let mut found = find(&kept)?;
        for law in optional {
            kept.push(law);
            match find(&kept) {
                Some(better) => found = better,
                None => drop(kept.pop()),
            }
        }
        Some(Isolated { pins: found, kept })
    }

    /// A valid row, of ordinary values as far as the laws allow.
    pub(super) fn ordinary_row(&self) -> &Pins {
        self.ordinary.get_or_init(|| {
            let context = self.context;
            let mut row: Pins = context
                .model
                .ids()
                .map(|id| (id, context.values[id.0].ordinary().clone()))
                .collect();
            for leader in context.laws.leaders() {
                let found =
                    context.witness.find(&Law::conds(&context.laws.around([leader])), &Pins::new());
                row.extend(found.ok().flatten().unwrap_or_else(|| self.any_row(leader)));
            }
            row
        })
    }

    /// The solver's answer, for constraints that are too hard a puzzle for the witness.
    fn any_row(&self, leader: ColumnId) -> Pins {
        let bare = Problem { groups: Vec::new(), seeds: Vec::new(), ..self.problem.clone() };
        let rows = cover(&bare, &QUICK).map(|array| array.rows).unwrap_or_default();
        let linked = self.context.laws.linked([leader]);
        rows.iter()
            .take(1)
            .flat_map(|row| linked.iter().map(|&id| (id, self.grid.pick(id, row[id.0]).clone())))
            .collect()
    }
}
