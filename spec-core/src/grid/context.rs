//! A model with its values, its laws and the witness for them.

use super::Laws;
use crate::expr::ColumnId;
use crate::partition::Values;
use crate::spec::{Model, Pick};
use crate::witness::{Witness, has_line};

/// What every stage after the partition works from.
pub(crate) struct Context<'m> {
    pub model: &'m Model,
    pub values: &'m [Values],
    pub laws: Laws,
    pub witness: Witness<'m>,
}

impl<'m> Context<'m> {
    pub fn new(model: &'m Model, values: &'m [Values]) -> Self {
        Context { model, values, laws: Laws::new(model), witness: Witness::new(model, values) }
    }

    /// Whether the column has valid values beyond those that it lists.
    pub fn has_line(&self, id: ColumnId) -> bool {
        has_line(&self.model.column(id).field)
    }

    /// Each invalid value, with its column.
    pub fn invalid_values(&self) -> impl Iterator<Item = (ColumnId, &'m Pick)> + use<'m> {
        let values = self.values;
        let of = move |id: ColumnId| values[id.0].invalid.keys().map(move |pick| (id, pick));
        (0..values.len()).map(ColumnId).flat_map(of)
    }
}
