//! Decides which inputs the cases have.

mod assemble;

use itertools::Itertools;

pub(crate) use assemble::gap_note;

use crate::expr::{Cells, ColumnId};
use crate::judge::{self, Verdict};
use crate::partition::Values;
use crate::spec::{Model, Pick};
use crate::value::Value;

pub(crate) struct Boundary {
    pub columns: Vec<ColumnId>,
    pub note: String,
}

impl Boundary {
    pub fn explains(&self, _: &Cells, _: &Verdict) -> bool {
        false
    }
}

/// The first thousand combinations that can occur.
pub(crate) fn every_combination(model: &Model, values: &[Values]) -> Vec<Value> {
    let picks = values.iter().map(|each| each.valid.keys().chain(each.invalid.keys()));
    let mut assembler = assemble::Assembler::new(model, values);
    let rows = picks.multi_cartesian_product().take(1000);
    let inputs = rows.filter_map(|row: Vec<&Pick>| assembler.assemble(&row).ok()).unique();
    inputs
        .filter(|inputs| judge::judge(model, &judge::cells(model, inputs)).breaches.is_empty())
        .collect()
}
