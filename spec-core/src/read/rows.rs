//! Cases that users bring, matched to a model's columns.

use crate::error::{Notes, Source, Span};
use crate::spec::Pins;

/// A table as [`Pins`]: a column that a row leaves open has no pick.
#[derive(Debug)]
pub(crate) struct Rows {
    pub source: Source,
    /// Each row with its place in `source`.
    pub rows: Vec<(Span, Pins)>,
    /// The warnings from reading, placed in `source`.
    pub notes: Notes,
}
