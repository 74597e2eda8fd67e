//! Sorts a table's rows by what the judge says of them, one at a time.

use std::collections::{HashMap, HashSet};

use super::covering::CoveringRows;
use super::pinning::meets;
use super::report::Findings;
use crate::error::{Note, Source};
use crate::expr::{ColumnId, Walk};
use crate::judge;
use crate::model::{Model, Pick, Pins};
use crate::plan::{Completer, FaultSummary, Goal, Seed, Status};
use crate::read::TableRow;
use crate::suite::Results;

/// The rows whose sort is remembered, in case they stand there again, and their longest reason.
const MOST_REMEMBERED: usize = 20_000;
const LONGEST_REMEMBERED: usize = 500;

/// What a row is, and why.
enum Sort {
    Valid,
    Invalid(String),
    Broken(String),
}

pub(super) struct Sorter<'a> {
    completer: &'a Completer<'a>,
    table: &'a Source,
    /// By the row's text.
    remembered: HashMap<&'a str, Sort>,
    pub rows: usize,
    pub valid: CoveringRows<'a>,
    pub invalid: Findings,
    pub broken: Findings,
    /// The invalid values that have not been the only fault of any row.
    pub untested: HashSet<(ColumnId, Pick)>,
    /// What no valid row has met, of all that pins the spec's `boundaries`.
    pub unmet: Vec<Goal>,
}

impl<'a> Sorter<'a> {
    pub fn new(completer: &'a Completer<'a>, table: &'a Source, unmet: Vec<Goal>) -> Self {
        let context = completer.context;
        Sorter {
            completer,
            table,
            unmet,
            remembered: HashMap::new(),
            rows: 0,
            valid: CoveringRows::new(
                &completer.combinations.problem,
                !context.model.submodels.is_empty(),
            ),
            invalid: Findings::default(),
            broken: Findings::default(),
            untested: context.invalid_values().map(|(id, pick)| (id, pick.clone())).collect(),
        }
    }

    pub fn add(&mut self, row: &TableRow) -> Result<(), Note> {
        self.rows += 1;
        let written = self.table.slice(row.span);
        let sort = match self.remembered.remove(written) {
            Some(sort) => sort,
            None => self.sort(row)?,
        };
        let reason = match &sort {
            Sort::Valid => "",
            Sort::Invalid(reason) => {
                self.invalid.add(self.rows, row.line, reason);
                reason
            }
            Sort::Broken(reason) => {
                self.broken.add(self.rows, row.line, reason);
                reason
            }
        };
        if self.remembered.len() < MOST_REMEMBERED && reason.len() <= LONGEST_REMEMBERED {
            self.remembered.insert(written, sort);
        }
        Ok(())
    }

    /// Also notes what the row covers or tests.
    fn sort(&mut self, row: &TableRow) -> Result<Sort, Note> {
        let completer = self.completer;
        let (seed, given) = match completer.adopt_with(&row.pins, row.example(self.table)) {
            Ok(adopted) => adopted,
            Err(why) => return Ok(Sort::Broken(why)),
        };
        let mislabel = row.mislabel(seed.status == Status::Valid);
        let contradiction = self.contradiction(&seed, &given).map(|why| format!("it {why}"));
        if seed.status == Status::Valid {
            if let Some(why) = mislabel.map(str::to_owned).or(contradiction) {
                return Ok(Sort::Broken(why));
            }
            self.unmet.retain(|goal| !meets(completer.context.model, &given, goal));
            self.valid.add(completer.row_given(&given, &seed))?;
            return Ok(Sort::Valid);
        }
        if let Status::Value(id) = seed.status {
            self.untested.remove(&(id, seed.pins[&id].clone()));
        }
        let FaultSummary { reason, has_unlisted_value } = completer.faults(&seed.pins)?;
        Ok(match (mislabel, contradiction) {
            (Some(why), _) => Sort::Broken(format!("{why}, but {reason}")),
            (None, Some(why)) => Sort::Broken(format!("{why}: {reason}")),
            (None, None) if has_unlisted_value => Sort::Broken(reason),
            (None, None) => Sort::Invalid(reason),
        })
    }

    /// How the row's results contradict the spec's, if they do.
    fn contradiction(&self, seed: &Seed, given: &Pins) -> Option<String> {
        let (model, example) = (self.completer.context.model, seed.examples.first()?);
        let inputs = self.completer.ordinary_inputs(seed)?;
        let cells = judge::cells(model, &inputs);
        let outcome = judge::first_match(model, &cells).filter(|&at| decides(model, given, at));
        let expected =
            outcome.and_then(|at| judge::expect(model, &model.outcomes[at], &cells).ok()?);
        let verdict = judge::judge(model, &cells);
        Results::new(model, seed.status == Status::Valid, expected, verdict.error(model))
            .add(example)
            .err()
    }
}

/// Whether the pins alone decide that the outcome at this position applies, and what it gives.
fn decides(model: &Model, given: &Pins, at: usize) -> bool {
    let conditions = model.outcomes[..=at].iter().filter_map(|outcome| outcome.when.as_ref());
    let formulas = model.outcomes[at].formulas().into_iter();
    let in_formulas = formulas.flat_map(|(_, formula)| formula.term.columns());
    let mut read = conditions.flat_map(|when| when.cond.columns()).chain(in_formulas);
    read.all(|id| given.contains_key(&id) || model.column(id).formula.is_some())
}
