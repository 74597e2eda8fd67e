//! Sorts cases into strata whose results can be compared.
//!
//! A subject that refuses an invalid value never reaches the code that the other values lead to.
//! So a passing case clears its values only for cases with the very same faults.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::conditions::Catalogue;
use super::evidence::{Cells, Evidence, Row};
use crate::expr::ColumnId;
use crate::grid::Laws;
use crate::judge::{self, Fault};
use crate::model::{Pick, Pins};
use crate::plan::{Assembler, picks_of};
use crate::suite::Suite;
use crate::value::Value;

/// How many other values of a column, or of columns that go together, a follow-up may try.
const MOST_TRIED: usize = 8;

/// What makes a case invalid. Valid cases have none.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Faults {
    pub values: Cells,
    pub rules: Vec<usize>,
}

impl Faults {
    pub fn count(&self) -> usize {
        self.values.len() + self.rules.len()
    }

    pub fn includes(&self, other: &Faults) -> bool {
        other.values.iter().all(|value| self.values.contains(value))
            && other.rules.iter().all(|rule| self.rules.contains(rule))
    }
}

/// The cases of a suite as rows of value numbers.
pub(super) struct Strata {
    pub suite: Arc<Suite>,
    /// The values of each column, by their numbers.
    pub picks: Vec<IndexSet<Pick>>,
    pub rows: Vec<Row>,
    /// The cases that have a result, by their faults, the fewest first.
    pub by_faults: IndexMap<Faults, Vec<usize>>,
    /// For each case.
    pub passed: Vec<Option<bool>>,
}

impl Strata {
    pub fn new(suite: Arc<Suite>, passed: Vec<Option<bool>>) -> Strata {
        let mut picks = vec![IndexSet::new(); suite.model.columns.len()];
        let mut row = |inputs| {
            let each = picks_of(&suite.model, inputs).into_iter().zip(&mut picks);
            each.map(|(pick, picks)| picks.insert_full(pick).0).collect()
        };
        let rows = suite.cases().iter().map(|case| row(case.inputs())).collect();
        let mut strata = Strata { suite, picks, rows, by_faults: IndexMap::new(), passed };
        for (at, case) in strata.suite.cases().iter().enumerate() {
            if let (Some(_), Some(faults)) =
                (strata.passed[at], strata.faults(case.inputs(), &strata.rows[at]))
            {
                strata.by_faults.entry(faults).or_default().push(at);
            }
        }
        strata.by_faults.sort_by_cached_key(|faults, _| faults.count());
        strata
    }

    /// Nothing for inputs that cannot occur.
    fn faults(&self, inputs: &Value, row: &Row) -> Option<Faults> {
        let model = &self.suite.model;
        let verdict = judge::judge(model, &judge::cells(model, inputs));
        let mut faults = Faults::default();
        for fault in &verdict.faults {
            match fault {
                Fault::Value(id, _) => faults.values.push((id.0, row[id.0])),
                Fault::Rule(at) => faults.rules.push(*at),
            }
        }
        faults.values.dedup();
        verdict.impossibilities.is_empty().then_some(faults)
    }

    /// The evidence of some cases. Equal rows differ in an alias or a derived value.
    pub fn evidence(&self, passed: &[usize], failed: &[usize]) -> Evidence {
        let failed: IndexSet<&Row> = failed.iter().map(|&at| &self.rows[at]).collect();
        let passed = passed.iter().map(|&at| &self.rows[at]).filter(|row| !failed.contains(row));
        let (passed, failed) =
            (passed.cloned().collect(), failed.iter().copied().cloned().collect());
        Evidence::new(passed, failed, |column, seen, failing| {
            let catalogue = Catalogue::new(column, &self.picks[column], seen, failing);
            catalogue.conditions(self.suite.model.column(ColumnId(column)))
        })
    }

    /// The cases that passed.
    pub fn passing(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|&at| self.passed[at] == Some(true))
    }

    /// The columns of the broken rules.
    pub fn ruled_columns(&self, faults: &Faults) -> impl Iterator<Item = usize> {
        let rules = faults.rules.iter().map(|&at| &self.suite.model.rules[at]);
        rules.flat_map(|rule| &rule.as_written.columns).map(|id| id.0)
    }

    pub fn pins(&self, cells: &Cells) -> Pins {
        cells
            .iter()
            .map(|&(column, value)| (ColumnId(column), self.picks[column][value].clone()))
            .collect()
    }

    /// The inputs of a new row, if they can occur and have just these faults.
    pub fn inputs(&self, row: &Row, faults: &Faults) -> Option<Value> {
        self.inputs_with(row, None, faults)
    }

    /// The same, with a valid pick that no case has in one column.
    pub fn inputs_with(
        &self,
        row: &Row,
        change: Option<(usize, &Pick)>,
        faults: &Faults,
    ) -> Option<Value> {
        let model = &self.suite.model;
        let mut picks: Vec<&Pick> =
            row.iter().zip(&self.picks).map(|(&at, picks)| &picks[at]).collect();
        if let Some((column, pick)) = change {
            picks[column] = pick;
        }
        let inputs =
            Assembler::new(model, &self.suite.values).assemble(&picks, &Pins::new()).ok()?;
        let cells = judge::cells(model, &inputs);
        let is_known = model.known.iter().any(|known| known.when.cond.holds(&cells));
        let is_that_row = picks_of(model, &inputs).iter().eq(picks);
        (is_that_row && !is_known && self.faults(&inputs, row)? == *faults).then_some(inputs)
    }

    /// Changes to one column, and to columns that laws tie together, taken from the rows.
    pub fn moves(&self, evidence: &Evidence) -> Vec<Cells> {
        let model = &self.suite.model;
        let laws = Laws::new(model);
        let tied = laws.leaders().into_iter().map(|id| laws.linked([id]).into_iter().collect());
        let objects = model.ids().filter(|&id| !model.column(id).children.is_empty());
        let fields =
            objects.map(|top| model.ids().filter(|&id| model.lineage(id).contains(&top)).collect());
        let alone = evidence.varying.iter().map(|&column| vec![ColumnId(column)]);
        let changes = |ids: Vec<ColumnId>| {
            let rows = evidence.passed.iter().chain(&evidence.failed);
            let cells =
                rows.map(move |row| ids.iter().map(|id| (id.0, row[id.0])).collect::<Cells>());
            cells.unique().take(MOST_TRIED)
        };
        alone.chain(tied).chain(fields).flat_map(changes).unique().collect()
    }
}
