//! Cases that users bring, matched to a model's columns.

use std::collections::HashMap;

use crate::error::{Notes, Source, Span};
use crate::spec::Pins;

pub(crate) type Claims = HashMap<Span, bool>;

/// A table as [`Pins`]: a column that a row leaves open has no pick.
#[derive(Debug)]
pub(crate) struct Rows {
    pub source: Source,
    /// Each row with its place in `source`.
    pub rows: Vec<(Span, Pins)>,
    /// What a `valid` column says of the row at a place.
    pub claims: Claims,
    /// The warnings from reading, placed in `source`.
    pub notes: Notes,
}

impl Rows {
    /// Says how the row's own label contradicts the judge's, if it does.
    pub fn contradiction(&self, span: Span, is_valid: bool) -> Option<&'static str> {
        let text = if is_valid {
            "it is marked invalid, but the spec allows it"
        } else {
            "it is marked valid"
        };
        (self.claims.get(&span) == Some(&!is_valid)).then_some(text)
    }
}
