//! Cases that users bring, matched to a model's columns.

use crate::error::{Notes, Source, Span};
use crate::model::{Example, Home, Pins};
use crate::value::Value;

/// A whole table.
#[derive(Debug)]
pub(crate) struct TableRows {
    pub source: Source,
    pub rows: Vec<TableRow>,
    /// The warnings from reading, placed in `source`.
    pub notes: Notes,
}

#[derive(Debug)]
pub(crate) struct TableRow {
    pub span: Span,
    pub line: usize,
    /// A column that the row leaves open has no pick.
    pub pins: Pins,
    pub remarks: Remarks,
}

/// What a row says beside its inputs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Remarks {
    pub id: Option<String>,
    pub valid: Option<bool>,
    pub reason: Option<String>,
    pub returns: Option<Value>,
    pub error: Option<String>,
    pub known: Option<String>,
    /// Casewise wrote the row: its id is that of its inputs.
    pub is_own: bool,
    /// Its reason says that its results are a user's, whoever wrote the row.
    pub is_example: bool,
}

/// Takes each row as it is read: its place, its inputs and the rest.
pub(super) type Visit<'a> = &'a mut dyn FnMut(Span, Pins, Remarks);

impl TableRow {
    /// Says how the row's own label contradicts the judge's, if it does.
    pub fn mislabel(&self, is_valid: bool) -> Option<&'static str> {
        let text = if is_valid {
            "it is marked invalid, but the spec allows it"
        } else {
            "it is marked valid"
        };
        (self.remarks.valid == Some(!is_valid)).then_some(text)
    }

    /// The results that the row gives, if any.
    pub fn example(&self, table: &Source) -> Option<Example> {
        let Remarks { returns, error, is_own, is_example, .. } = &self.remarks;
        if returns.is_none() && error.is_none() {
            return None;
        }
        let place =
            format!("line {} of {}", self.line, table.name.as_deref().unwrap_or("the table"));
        let home = if *is_own && !is_example { Home::OwnRow(place) } else { Home::Row(place) };
        Example::new(returns.clone(), error.clone(), home)
    }
}
