//! A column while it is being read.

use std::sync::Arc;

use crate::model::Field;
use crate::read::Node;

/// A field whose expressions wait until every column is known.
#[derive(Default)]
pub(super) struct Draft<'a> {
    pub field: Arc<Field>,
    pub when: Option<&'a Node>,
    pub formula: Option<&'a Node>,
    pub children: Vec<Draft<'a>>,
    /// It has a mistake, so expressions that read it cannot be checked.
    pub has_mistake: bool,
}

/// A column's `valueType`. Specs that give one may come from a tool that ignores much.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ValueType {
    Continuous,
    Category,
}
