//! Keeps the cases that have snapshots, since they are what catches a change to the subject.
//!
//! The cases of the old test file act as a lock, so that a change to the spec adds few. A recorded
//! case that the spec no longer gives is then put back, as a *leftover*.

use std::collections::HashMap;

use super::{Case, Suite};
use crate::error::Note;
use crate::error::wording::counted;
use crate::judge::{self, Fault};
use crate::lock::{Lock, LockedCase};
use crate::model::{Model, Oracle};
use crate::options::EarlierCase;
use crate::value::Value;

const REASON: &str = "recorded before the spec changed";

/// What the spec now makes of a recorded case.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Valid,
    /// Its values break the limits or the rules, but the subject can still be given them.
    Outside,
    /// Another kind of outcome has its result now.
    Superseded,
    /// It does not fit the columns, or the spec forbids it.
    Unusable,
}

pub(super) struct Recorded<'a> {
    model: &'a Model,
    /// The earlier cases, and the standing of those that are recorded.
    cases: Vec<(&'a EarlierCase, Option<Standing>)>,
}

impl<'a> Recorded<'a> {
    pub fn new(model: &'a Model, earlier: &'a [EarlierCase]) -> Recorded<'a> {
        let earlier = if model.asks(Oracle::Snapshot) { earlier } else { &[] };
        let cases = earlier.iter().map(|it| (it, it.is_recorded.then(|| standing(model, it))));
        Recorded { model, cases: cases.collect() }
    }

    fn kept(&self) -> impl Iterator<Item = &'a EarlierCase> {
        let stays = |it: &Option<_>| matches!(it, Some(Standing::Valid | Standing::Outside));
        self.cases.iter().filter(move |(_, standing)| stays(standing)).map(|(case, _)| *case)
    }

    /// The inputs of the earlier cases that the spec gave then.
    pub fn current(&self) -> impl Iterator<Item = &'a Value> {
        self.cases.iter().filter(|(case, _)| !case.is_leftover).map(|(case, _)| &case.inputs)
    }

    /// The earlier cases to start from. Until one is recorded, a suite starts afresh.
    pub fn as_lock(&self) -> Option<Lock> {
        self.kept().next()?;
        let cases = self.cases.iter().filter(|(case, standing)| {
            !case.is_leftover && !matches!(standing, Some(Standing::Outside | Standing::Unusable))
        });
        let locked = cases.map(|(case, _)| LockedCase {
            inputs: case.inputs.clone(),
            is_extended: false,
            examples: Vec::new(),
        });
        Some(Lock {
            choices: Default::default(),
            columns: self.model.columns.iter().map(|column| column.path.clone()).collect(),
            cases: locked.collect(),
        })
    }

    /// Gives each recorded case its old id, which is its snapshot's key, and puts back the missing.
    pub fn restore(&self, suite: &mut Suite) {
        let unusable = self.cases.iter().filter(|(_, it)| *it == Some(Standing::Unusable));
        if let Some((first, _)) = unusable.clone().next() {
            let cases = counted(unusable.count(), "recorded case");
            let message =
                format!("left out {cases} that the spec no longer allows, such as {}", first.id);
            let hint =
                "to keep them, make a new column `optional`, and keep the old columns' names";
            suite
                .warnings
                .push(Note::unplaced(message, hint).into_warning().locate(&self.model.source));
        }
        if self.kept().next().is_none() {
            return;
        }
        let hashes = suite.cases.iter().map(|case| case.inputs.identity());
        let places: HashMap<String, usize> = hashes.zip(0..).collect();
        for earlier in self.kept() {
            match places.get(&earlier.inputs.identity()).map(|&at| &mut suite.cases[at]) {
                Some(case) if case.oracle == Some(Oracle::Snapshot) => {
                    case.id.clone_from(&earlier.id);
                }
                Some(_) => {}
                None => suite.cases.push(leftover(earlier)),
            }
        }
        suite.cases.sort_by_key(|case| !case.is_valid);
    }
}

fn standing(model: &Model, case: &EarlierCase) -> Standing {
    let cells = judge::cells(model, &case.inputs);
    let verdict = judge::judge(model, &cells);
    let given = model.top_level().filter(|id| cells[id.0].is_some()).count();
    let is_missing = |it: &Fault| matches!(it, Fault::Value(id, _) if cells[id.0].is_none());
    let mut values = model.columns.iter().zip(&cells);
    if given < case.inputs.entries().len()
        || verdict.faults.iter().any(is_missing)
        || !verdict.impossibilities.is_empty()
        || values.any(|(column, cell)| cell.is_some_and(|it| column.field.untested.contains(it)))
    {
        return Standing::Unusable;
    }
    match judge::first_match(model, &cells).map(|at| model.outcomes[at].oracle()) {
        _ if !verdict.is_valid() => Standing::Outside,
        None | Some(Some(Oracle::Snapshot)) => Standing::Valid,
        Some(_) => Standing::Superseded,
    }
}

fn leftover(earlier: &EarlierCase) -> Case {
    Case {
        id: earlier.id.clone(),
        inputs: earlier.inputs.clone(),
        is_valid: true,
        reason: REASON.into(),
        expected: None,
        oracle: Some(Oracle::Snapshot),
        tolerance: None,
        is_leftover: true,
        error: None,
        known: None,
        invalid_columns: Vec::new(),
        telling_columns: Vec::new(),
        is_extended: false,
        examples: Vec::new(),
    }
}
