//! The space of each column, which is worked out when a question first reads the column.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::mentions::{self, Mentions};
use super::space::Space;
use crate::expr::ColumnId;
use crate::model::{Field, Model};
use crate::partition::{Values, distinct_values, values_of};
use crate::value::Value;

/// How many different items are kept ready for lists without duplicates.
const DISTINCT_ITEMS: usize = 128;

/// For fields inside the model's columns, by their address.
type ByField<T> = RefCell<FxHashMap<*const Field, Rc<T>>>;

pub(super) struct Spaces<'m> {
    pub model: &'m Model,
    pub values: &'m [Values],
    mentions: OnceCell<Vec<Mentions>>,
    known: Vec<OnceCell<Space>>,
    inner_values: ByField<Values>,
    distinct_values: ByField<IndexSet<Value>>,
}

impl<'m> Spaces<'m> {
    pub fn new(model: &'m Model, values: &'m [Values]) -> Self {
        let known = vec![OnceCell::new(); values.len()];
        let (mentions, inner_values, distinct_values) = Default::default();
        Spaces { model, values, mentions, known, inner_values, distinct_values }
    }

    /// For a model whose own expressions are not the ones that are asked about.
    pub fn with_mentions(model: &'m Model, values: &'m [Values], mentions: Vec<Mentions>) -> Self {
        Spaces { mentions: mentions.into(), ..Spaces::new(model, values) }
    }

    pub fn of(&self, id: ColumnId) -> &Space {
        self.known[id.0].get_or_init(|| {
            Space::new(self.model.column(id), &self.values[id.0], self.mentions(id))
        })
    }

    pub fn mentions(&self, id: ColumnId) -> &Mentions {
        &self.mentions.get_or_init(|| mentions::collect(self.model, self.values))[id.0]
    }

    /// The values of an item, a field or an alternative.
    pub fn values_of(&self, field: &Field) -> Rc<Values> {
        self.inner_values.borrow_mut().entry(field).or_insert_with(|| values_of(field)).clone()
    }

    pub fn distinct_values_of(&self, field: &Field) -> Rc<IndexSet<Value>> {
        let find = || Rc::new(distinct_values(field, DISTINCT_ITEMS));
        self.distinct_values.borrow_mut().entry(field).or_insert_with(find).clone()
    }
}
