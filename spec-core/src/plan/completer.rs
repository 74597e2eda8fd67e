//! Completes a partial row: within the laws where it is valid, and around its faults where not.

use std::borrow::Cow;
use std::cell::OnceCell;

use itertools::Itertools;

use super::assemble::Assembler;
use super::combinations::Combinations;
use super::seeds::{Seed, Status};
use crate::cover::{FOREIGN, Row};
use crate::error::Note;
use crate::expr::{ColumnId, Cond, Walk};
use crate::grid::{Context, Law, LawKind};
use crate::judge::{self, Fault, applies, value_faults};
use crate::model::{Example, Pick, Pins};
use crate::stack::checkpoint;
use crate::value::Value;

/// Turns a few values into a seed, and says what the judge makes of it. It changes nothing.
pub(crate) struct Completer<'c> {
    pub context: &'c Context<'c>,
    pub combinations: &'c Combinations<'c>,
    ordinary: OnceCell<Pins>,
}

/// What is wrong with a row.
pub(crate) struct FaultSummary {
    pub reason: String,
    /// A category lists one of the values neither as valid nor as invalid, so it may be misspelt.
    pub has_unlisted_value: bool,
}

/// Values around some invalid ones, and the laws that they keep.
pub(super) struct Isolated<'l> {
    pub pins: Pins,
    pub kept: Vec<&'l Law>,
}

impl<'c> Completer<'c> {
    pub fn new(combinations: &'c Combinations<'c>) -> Self {
        Completer { context: combinations.context, combinations, ordinary: OnceCell::new() }
    }

    pub(super) fn assembler(&self) -> Assembler<'c> {
        Assembler::new(self.context.model, self.context.values)
    }

    /// Makes a seed of a row that a user gave, or says why it cannot occur.
    pub fn adopt(&self, given: &Pins) -> Result<Seed, String> {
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

    /// Makes a seed of a row that may be a worked example, and gives the pins that count as given.
    ///
    /// Whoever works out the fee for `{"weight": 2}` means it without a coupon, so an example
    /// leaves out the optional columns that it does not name, where the spec lets it.
    pub fn adopt_with<'p>(
        &self,
        pins: &'p Pins,
        example: Option<Example>,
    ) -> Result<(Seed, Cow<'p, Pins>), String> {
        let model = self.context.model;
        let (mut seed, mut given) = (self.adopt(pins)?, Cow::Borrowed(pins));
        if example.is_some() && pins.len() < model.columns.len() {
            let mut closed = self.settle(pins.clone());
            for id in model.ids().filter(|&id| model.column(id).field.optional == Some(true)) {
                closed.entry(id).or_insert(Pick::Absent);
            }
            if let Some(other) = self.adopt(&closed).ok().filter(|it| it.status == seed.status) {
                (seed, given) = (other, Cow::Owned(self.settle(closed)));
            }
        }
        seed.examples.extend(example);
        Ok((seed, given))
    }

    /// The inputs of a seed, with ordinary values in its open columns.
    pub fn ordinary_inputs(&self, seed: &Seed) -> Option<Value> {
        let mut pins = self.ordinary_row().clone();
        pins.extend(seed.pins.clone());
        self.assembler().assemble(&pins.values().collect_vec(), &pins).ok()
    }

    /// The indices of the values that a valid row gives. What was filled in for it covers nothing.
    pub fn row_given(&self, given: &Pins, seed: &Seed) -> Row {
        let (given, grid) = (self.settle(given.clone()), &self.combinations.grid);
        let index = |id: ColumnId| {
            if given.contains_key(&id) { grid.index(id, &seed.pins[&id]) } else { FOREIGN }
        };
        self.context.model.ids().map(index).collect()
    }

    /// What is wrong with a whole row.
    pub fn faults(&self, pins: &Pins) -> Result<FaultSummary, Note> {
        let model = self.context.model;
        let inputs = self.assembler().assemble(&pins.values().collect::<Vec<_>>(), pins)?;
        let cells = judge::cells(model, &inputs);
        let verdict = judge::judge(model, &cells);
        let is_unlisted =
            |fault: &Fault| matches!(fault, Fault::Value(_, fault) if fault.is_unlisted());
        Ok(FaultSummary {
            reason: verdict.describe(model, &cells),
            has_unlisted_value: verdict.faults.iter().any(is_unlisted),
        })
    }

    /// Whether some case can have the invalid value as its only fault.
    pub fn can_test_alone(&self, id: ColumnId, pick: &Pick) -> bool {
        self.among_ordinary(id, pick, Status::Value(id)).is_some()
    }

    /// A whole case with this status, in which only the pick is out of the ordinary.
    pub(super) fn among_ordinary(&self, id: ColumnId, pick: &Pick, status: Status) -> Option<Seed> {
        let faulty = Vec::from_iter((status != Status::Valid).then_some(id));
        let isolated = self.isolate(&self.settle(Pins::from([(id, pick.clone())])), &faulty)?;
        self.judged(isolated.pins).ok().filter(|seed| seed.status == status)
    }

    /// Adds what the pins imply: an object around each field, and no fields without an object.
    pub(super) fn settle(&self, mut pins: Pins) -> Pins {
        let model = self.context.model;
        for id in model.ids().rev() {
            let is_present = pins.get(&id).is_some_and(|pick| pick.cell().is_some());
            if let Some(parent) = model.column(id).parent.filter(|_| is_present) {
                pins.entry(parent).or_insert(Pick::Opened);
            }
        }
        for id in model.ids() {
            let object = model.column(id).parent.and_then(|parent| pins.get(&parent));
            if object.is_some_and(|pick| *pick != Pick::Opened) {
                pins.insert(id, Pick::Absent);
            }
        }
        pins
    }

    /// Fills the open columns with ordinary values, and asks the judge.
    pub(super) fn judged(&self, mut pins: Pins) -> Result<Seed, String> {
        checkpoint();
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
        match verdict.impossibilities.first() {
            Some(impossibility) => Err(impossibility.describe(model)),
            None => Ok(Seed::new(pins, Status::of(&verdict))),
        }
    }

    /// A valid seed if the laws allow one around the pins. Otherwise an invalid one with as few
    /// faults as can be, or the constraints that rule the pins out.
    fn complete(&self, pins: Pins) -> Result<Seed, String> {
        let context = self.context;
        let faulty: Vec<ColumnId> = pins
            .iter()
            .filter(|(id, pick)| self.has_mistake(**id, pick, &pins))
            .map(|(&id, _)| id)
            .collect();
        if let Some(seed) = faulty.is_empty().then(|| self.valid(pins.clone())).flatten() {
            return Ok(seed);
        }
        match self.isolate(&pins, &faulty) {
            Some(isolated) => self.judged(isolated.pins),
            None => {
                let mut laws = context.laws.around(pins.keys().copied());
                laws.retain(|law| !matches!(law.kind, LawKind::Rule(_)));
                Err(format!(
                    "no values complete it under {}",
                    context.name_laws(&context.blame_over_ranges(&laws, &pins))
                ))
            }
        }
    }

    /// A valid seed around valid pins, if the laws allow one.
    pub(super) fn valid(&self, mut pins: Pins) -> Option<Seed> {
        let context = self.context;
        let laws = context.laws.around(pins.keys().copied());
        let found = context.witness.find(&Law::conds(&laws), &pins).ok()??;
        // The search can finish the row itself, unless it takes values that it does not have.
        let ranged = found.keys().copied().filter(|&id| context.has_unlisted_values(id));
        let linked = context.laws.linked(ranged);
        pins.extend(found.into_iter().filter(|(id, _)| linked.contains(id)));
        Some(Seed::new(pins, Status::Valid))
    }

    /// Whether the pick is invalid whatever the open columns hold.
    fn has_mistake(&self, id: ColumnId, pick: &Pick, pins: &Pins) -> bool {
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
            _ => !value_faults(&column.field, pick.cell()).is_empty(),
        }
    }

    /// Finds values around the pins that keep every law that they can.
    ///
    /// An invalid value should be its case's only fault. With the rule `weight <= 10 or not express`,
    /// the invalid weight 31 therefore gets `express` false. Where no values keep all the laws, those
    /// that may be broken are dropped, and then taken back one at a time while values still exist.
    pub(super) fn isolate(&self, pins: &Pins, faulty: &[ColumnId]) -> Option<Isolated<'c>> {
        let context = self.context;
        let applying: Vec<Cond> = faulty.iter().map(|&id| applies(context.model, id)).collect();
        let mut laws = context
            .laws
            .around(pins.keys().copied().chain(applying.iter().flat_map(Walk::columns)));
        let is_within = |id: ColumnId| context.model.lineage(id).any(|id| faulty.contains(&id));
        laws.retain(|law| !matches!(law.kind, LawKind::Required(id) if is_within(id)));
        let find = |laws: &[&Law]| {
            let conds: Vec<&Cond> = applying.iter().chain(Law::conds(laws)).collect();
            context.witness.find(&conds, pins).ok().flatten()
        };
        if let Some(pins) = find(&laws) {
            return Some(Isolated { pins, kept: laws });
        }
        let reads_faulty = |law: &Law| faulty.iter().any(|id| law.columns.contains(id));
        let (mut optional, mut kept): (Vec<&Law>, Vec<&Law>) =
            laws.into_iter().partition(|law| match law.kind {
                LawKind::Constraint(_) => {
                    reads_faulty(law) && !context.model.policies.constrains_invalid_values
                }
                LawKind::Required(id) => pins.contains_key(&id),
                LawKind::Rule(_) => true,
                LawKind::Allowed(_) => false,
            });
        // Breaking a law that reads no invalid value is a second fault, so those come first.
        optional.sort_by_key(|law| reads_faulty(law));
        // They can mostly all be kept, which one question shows.
        let apart = optional.partition_point(|law| !reads_faulty(law));
        let mut found = match (apart > 1).then(|| find(&[&kept[..], &optional[..apart]].concat())) {
            Some(Some(found)) => {
                kept.extend(optional.drain(..apart));
                found
            }
            _ => find(&kept)?,
        };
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
                row.extend(found.ok().flatten().unwrap_or_else(|| self.solve_listed(leader)));
            }
            row
        })
    }

    /// The solver's answer, for constraints that are too hard a puzzle for the witness.
    fn solve_listed(&self, leader: ColumnId) -> Pins {
        let Ok(row) = self.combinations.any_row() else { return Pins::new() };
        let linked = self.context.laws.linked([leader]).into_iter();
        linked.map(|id| (id, self.combinations.grid.pick(id, row[id.0]).clone())).collect()
    }
}
