//! One line of a table, cut into cells.

use crate::error::Span;

pub(super) struct Record {
    pub span: Span,
    pub cells: Vec<Cell>,
}

pub(super) struct Cell {
    pub span: Span,
    pub text: String,
}

impl Cell {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}
