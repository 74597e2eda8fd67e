//! What a spec says across columns.

use std::collections::BTreeSet;

use rust_decimal::Decimal;

use crate::error::Span;
use crate::expr::{ColumnId, Cond, Term, Type};
use crate::value::{NonFinite, Value};

#[derive(Debug, Clone)]
pub(crate) struct Condition {
    /// With each derived column replaced by its formula.
    pub cond: Cond,
    pub columns: BTreeSet<ColumnId>,
    pub text: String,
    pub span: Span,
}

/// One of the spec's `boundaries`.
#[derive(Debug, Clone)]
pub(crate) struct Boundary {
    pub test: Condition,
    /// It holds in the cases around `test`, and gets none of its own.
    pub when: Cond,
    /// The `if`, `min` and `max` inside the sides of its comparisons get no cases.
    pub is_shallow: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Rule {
    pub require: Condition,
    /// Reads derived columns as a case gives them, so that a wrong one breaks the rule.
    pub as_written: Condition,
    pub name: Option<String>,
    pub error: Option<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Formula {
    pub term: Term,
    pub ty: Type,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub(crate) struct Outcome {
    pub when: Option<Condition>,
    pub returns: Returns,
    pub tolerance: Option<Tolerance>,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub(crate) enum Returns {
    Whole(Formula),
    /// An object with at least these keys.
    Keys(Vec<(String, Formula)>),
    /// Whatever this says when the test runs.
    Oracle(Oracle),
}

keywords! {
    /// What judges a result that the spec does not state.
    pub enum Oracle("an oracle") {
        /// The test runner's snapshot. It pins what the subject did when it was recorded.
        Snapshot = "snapshot",
        /// Another function, with which the subject must agree.
        Reference = "reference",
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Tolerance {
    Absolute(Decimal),
    Relative(Decimal),
}

/// A bug that is not yet fixed.
#[derive(Debug, Clone)]
pub(crate) struct Known {
    pub when: Condition,
    pub reason: String,
}

impl Formula {
    /// Whether this result of it is NaN or an infinity.
    pub fn is_non_finite(&self, result: &Value) -> bool {
        matches!(self.ty, Type::Number(_)) && NonFinite::of(result).is_some()
    }
}

impl Rule {
    pub fn title(&self) -> String {
        format!("`{}`", self.name.as_ref().unwrap_or(&self.require.text))
    }
}

impl Tolerance {
    /// Its absolute and its relative part, of which one is zero.
    pub fn parts(self) -> [f64; 2] {
        let float = |size| Value::number(size).as_f64().unwrap_or_default();
        match self {
            Tolerance::Absolute(size) => [float(size), 0.0],
            Tolerance::Relative(size) => [0.0, float(size)],
        }
    }
}

impl Outcome {
    pub fn oracle(&self) -> Option<Oracle> {
        match self.returns {
            Returns::Oracle(oracle) => Some(oracle),
            _ => None,
        }
    }

    /// Each formula, with its key unless it gives the whole result.
    pub fn formulas(&self) -> Vec<(Option<&str>, &Formula)> {
        match &self.returns {
            Returns::Whole(formula) => vec![(None, formula)],
            Returns::Keys(keys) => keys.iter().map(|(key, f)| (Some(key.as_str()), f)).collect(),
            Returns::Oracle(_) => Vec::new(),
        }
    }
}
