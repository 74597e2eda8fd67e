//! A model with its values, its laws and the witness for them.

use super::Laws;
use crate::expr::ColumnId;
use crate::model::{Model, Pick};
use crate::partition::Values;
use crate::witness::{Witness, has_unlisted_values};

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
    pub fn has_unlisted_values(&self, id: ColumnId) -> bool {
        has_unlisted_values(&self.model.column(id).field)
    }

    /// Each invalid value, with its column.
    pub fn invalid_values(&self) -> impl Iterator<Item = (ColumnId, &'m Pick)> + use<'m> {
        let values = self.values;
        let of = move |id: ColumnId| values[id.0].invalid.keys().map(move |pick| (id, pick));
        (0..values.len()).map(ColumnId).flat_map(of)
    }
}
