//! Runs the stages, and keeps the cases.

mod case;
mod label;

use std::sync::Arc;

pub use case::Case;
pub(crate) use case::short_hash;

use crate::audit::Coverage;
use crate::error::{Diagnostic, Error, Notes};
use crate::options::Options;
use crate::partition::Values;
use crate::read::Rows;
use crate::spec::Model;

/// The cases of a spec, with their coverage.
#[derive(Debug, Clone)]
pub struct Suite {
    pub(crate) model: Arc<Model>,
    cases: Vec<Case>,
    coverage: Coverage,
    warnings: Vec<Diagnostic>,
    lock: String,
}

impl Suite {
    /// The spec's name.
    pub fn name(&self) -> &str {
        &self.model.name
    }

    /// The valid cases, then the invalid ones.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// What the valid cases cover, as counted afresh from their inputs.
    pub fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    /// The spec's warnings, and those that came up while generating.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// One line on the number of cases and their coverage.
    pub fn summary(&self) -> String {
        let valid = self.cases.iter().filter(|case| case.is_valid).count();
        let (all, invalid) = (self.cases.len(), self.cases.len() - valid);
        let plural = if all == 1 { "" } else { "s" };
        format!(
            "{}: {all} case{plural} ({valid} valid, {invalid} invalid); {}",
            self.name(),
            self.coverage
        )
    }

    /// The text of a lock that keeps these cases. It belongs at [`Spec::lock_path`](crate::Spec::lock_path).
    pub fn lock(&self) -> String {
        self.lock.clone()
    }
}

pub(crate) fn generate(
    model: &Arc<Model>,
    values: &[Values],
    options: &Options,
    _given: Option<&Rows>,
    mut notes: Notes,
) -> Result<Suite, Error> {
    let _ = options;
    let inputs = crate::plan::every_combination(model, values);
    let mut labeller =
        label::Labeller { model, values, boundaries: &[], notes: &mut notes, reported: Vec::new() };
    let mut cases: Vec<Case> = inputs.into_iter().map(|inputs| labeller.label(inputs)).collect();
    cases.sort_by_key(|case| !case.is_valid);
    let warnings = notes.finish(&model.source)?;
    Ok(Suite {
        model: model.clone(),
        cases,
        coverage: Coverage::default(),
        warnings,
        lock: String::new(),
    })
}
