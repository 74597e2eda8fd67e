//! Decides which inputs the cases have: given ones, boundaries, combinations, then negatives.

mod assemble;
mod boundaries;
mod complete;
mod decisions;
mod dependence;
mod given;
mod needs;
mod negatives;
mod rules;
mod seeds;
mod substitutes;

use std::cell::OnceCell;

use indexmap::IndexMap;

pub(crate) use assemble::{Assembler, gap_note};
pub(crate) use boundaries::Boundary;
pub(crate) use given::picks_of;
#[cfg(feature = "_output")]
pub(crate) use given::tells_of_loss;
pub(crate) use seeds::{Seed, Status};
pub(crate) use substitutes::substitute;

use crate::audit::{Coverage, Recount};
use crate::cover::{FOREIGN, Failure, Problem, Row, Settings, cover, forecast};
use crate::error::{Diagnostic, Error, Note, Notes};
use crate::expr::ColumnId;
use crate::grid::{Context, Grid, Scheme};
use crate::judge::{self, Fault};
use crate::lock::{Lock, LockedCase};
use crate::logic::Index;
use crate::options::Choices;
use crate::read::Rows;
use crate::spec::{Origin, Pick, Pins};
use crate::value::Value;

pub(crate) struct Planner<'c> {
    pub context: &'c Context<'c>,
    pub scheme: Scheme,
    /// The valid values, and the problem of covering them.
    pub grid: Grid,
    problem: Problem,
    seeds: Vec<Seed>,
    /// How many of the seeds came from the lock.
    locked_count: usize,
    pub boundaries: Vec<Boundary>,
    ordinary: OnceCell<Pins>,
}

pub(crate) struct Faults {
    pub reason: String,
    /// A category lists one of the values neither as valid nor as invalid, so it may be misspelt.
    pub has_unlisted_value: bool,
}

impl<'c> Planner<'c> {
    pub fn new(
        context: &'c Context<'c>,
        choices: Choices,
        notes: &mut Notes,
    ) -> Result<Self, Note> {
        let scheme = context.scheme(choices, notes)?;
        let (grid, problem) = context.valid_problem(scheme.strength, notes)?;
        if context.model.submodels.is_empty() {
            forecast(&problem).map_err(|failure| context.refusal_of(&problem, failure))?;
        }
        Ok(Planner {
            context,
            scheme,
            grid,
            problem,
            seeds: Vec::new(),
            locked_count: 0,
            boundaries: Vec::new(),
            ordinary: OnceCell::new(),
        })
    }

    /// The problem of covering the valid values.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    fn assembler(&self) -> Assembler<'c> {
        Assembler::new(self.context.model, self.context.values)
    }

    /// Takes in the cases that are there already. Gives the table's warnings.
    pub fn start_from(
        &mut self,
        lock: Option<&Lock>,
        table: Option<&Rows>,
        spec_notes: &mut Notes,
    ) -> Result<Vec<Diagnostic>, Error> {
        lock.inspect(|lock| self.take_locked(lock, spec_notes));
        self.locked_count = self.seeds.len();
        let Some(table) = table else { return Ok(Vec::new()) };
        let mut notes = table.notes.clone();
        self.take_extended(table, &mut notes);
        notes.finish(&table.source)
    }

    /// Fails with the laws to blame if no valid case exists, before anything else is blamed on them.
    pub fn check_is_possible(&self) -> Result<(), Note> {
        self.any_row().map(drop).map_err(|failure| self.context.refusal_of(&self.problem, failure))
    }

    /// Some row of listed values that keeps the laws.
    fn any_row(&self) -> Result<Row, Failure> {
        let bare = Problem { groups: Vec::new(), seeds: Vec::new(), ..self.problem.clone() };
        cover(&bare, &Settings::QUICK)?.rows.into_iter().next().ok_or(Failure::Contradiction)
    }

    /// The inputs of every case by their hash, the valid ones first.
    pub fn plan(
        &mut self,
        settings: &Settings,
        notes: &mut Notes,
    ) -> Result<IndexMap<String, LockedCase>, Note> {
        let context = self.context;
        self.forecast_negatives()?;
        self.take_included(notes);
        // A schema's rules are ours, and it is common for one part of a schema to settle another.
        let is_translated = matches!(context.model.origin, Origin::Schema(_));
        let mut unheard = Notes::default();
        self.test_decisions(if is_translated { &mut unheard } else { notes });
        self.add_negatives(settings, notes)?;
        self.reach_known(notes);
        let mut seeds = std::mem::take(&mut self.seeds);
        seeds.retain(|seed| seed.doubtful.is_empty());
        let (valid, invalid): (Vec<Seed>, Vec<Seed>) =
            seeds.into_iter().partition(|seed| seed.status == Status::Valid);

        self.problem.seeds = valid.iter().map(|seed| self.grid.seed(&seed.pins)).collect();
        let rows = context.cover(&self.grid, &self.problem, self.scheme.strength, settings);
        self.problem.seeds.clear();
        let rows = rows.map_err(|failure| context.refusal_of(&self.problem, failure))?;
        self.assemble(&rows, &valid, &invalid)
    }

    /// The first of the rows complete the valid seeds. An invalid seed is whole already.
    fn assemble(
        &self,
        rows: &[Row],
        valid: &[Seed],
        invalid: &[Seed],
    ) -> Result<IndexMap<String, LockedCase>, Note> {
        let none = Seed::new(Pins::new(), Status::Valid);
        let seeds = valid.iter().chain(std::iter::repeat(&none));
        let valid = rows.iter().zip(seeds).map(|(row, seed)| (self.picks(row, seed), seed));
        let invalid = invalid.iter().map(|seed| (seed.pins.values().collect(), seed));

        let mut assembler = self.assembler();
        let mut cases: IndexMap<String, LockedCase> = IndexMap::new();
        for (picks, seed) in valid.chain(invalid) {
            let inputs = assembler.assemble(&picks, &seed.names)?;
            let new = LockedCase { inputs, is_extended: false, examples: Vec::new() };
            let case = cases.entry(new.inputs.identity()).or_insert(new);
            case.examples.extend_from_slice(&seed.examples);
            case.is_extended |= seed.is_extended;
        }
        Ok(cases)
    }

    fn picks<'a>(&'a self, row: &[Index], seed: &'a Seed) -> Vec<&'a Pick> {
        let pick = |(id, &index): (ColumnId, &Index)| {
            if index == FOREIGN { &seed.pins[&id] } else { self.grid.pick(id, index) }
        };
        self.context.model.ids().zip(row).map(pick).collect()
    }

    /// What rows of valid picks cover, with the first `keep` of the combinations that they miss.
    pub fn recount(
        &self,
        rows: &[Row],
        keep: usize,
        notes: &mut Notes,
    ) -> Result<(Coverage, Recount), Note> {
        let context = self.context;
        let counted = context.recount(&self.grid, &self.problem, self.scheme.strength, rows, keep);
        let (mut coverage, mut count) =
            counted.map_err(|failure| context.refusal_of(&self.problem, failure))?;
        let counts = (&mut coverage, &mut count);
        context.set_unreached_apart(&self.grid, &self.problem, self.scheme.strength, rows, counts);
        context.warn_of_dead(&self.grid, &self.problem, &count.dead, notes);
        Ok((coverage, count))
    }

    /// The indices of the values that a valid row gives. What was filled in for it covers nothing.
    pub fn row_given(&self, given: &Pins, seed: &Seed) -> Row {
        let given = self.settle(given.clone());
        let index = |id: ColumnId| {
            if given.contains_key(&id) { self.grid.index(id, &seed.pins[&id]) } else { FOREIGN }
        };
        self.context.model.ids().map(index).collect()
    }

    /// What is wrong with a whole row.
    pub fn faults(&self, pins: &Pins) -> Result<Faults, Note> {
        let model = self.context.model;
        let inputs = self.assembler().assemble(&pins.values().collect::<Vec<_>>(), pins)?;
        let cells = judge::cells(model, &inputs);
        let verdict = judge::judge(model, &cells);
        let is_unlisted =
            |fault: &Fault| matches!(fault, Fault::Value(_, flaw) if flaw.is_unlisted());
        Ok(Faults {
            reason: verdict.describe(model, &cells),
            has_unlisted_value: verdict.faults.iter().any(is_unlisted),
        })
    }

    /// The indices of a valid case's values.
    pub fn row_of(&self, inputs: &Value) -> Row {
        let model = self.context.model;
        model
            .ids()
            .zip(picks_of(model, inputs))
            .map(|(id, pick)| self.grid.index(id, &pick))
            .collect()
    }
}
