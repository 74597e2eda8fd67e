//! The space of each column, which is worked out when a question first reads the column.

use std::cell::OnceCell;

use super::mentions::{self, Mentions};
use super::space::Space;
use crate::expr::ColumnId;
use crate::model::Model;
use crate::partition::Values;

pub(super) struct Spaces<'m> {
    pub model: &'m Model,
    pub values: &'m [Values],
    mentions: OnceCell<Vec<Mentions>>,
    known: Vec<OnceCell<Space>>,
}

impl<'m> Spaces<'m> {
    pub fn new(model: &'m Model, values: &'m [Values]) -> Self {
        let known = vec![OnceCell::new(); values.len()];
        Spaces { model, values, mentions: OnceCell::new(), known }
    }

    pub fn of(&self, id: ColumnId) -> &Space {
        self.known[id.0].get_or_init(|| {
            let mentions = self.mentions.get_or_init(|| mentions::collect(self.model, self.values));
            Space::new(self.model.column(id), &self.values[id.0], &mentions[id.0])
        })
    }
}
