//! The columns as a Rust function's parameters see them.

use crate::emit::code::calls::{cell, is_lone_value};
use crate::expr::ColumnId;
use crate::live::keys;
use crate::model::Model;
use crate::suite::{Case, Suite};
use crate::value::Value;

/// A column that a parameter can stand for.
pub struct ColumnRef {
    /// The names from the outermost object down.
    pub path: Vec<String>,
    /// Whether it stands for the keys that a schema does not name, and so needs no parameter.
    pub is_extra_key: bool,
    /// None for all the inputs together.
    pub(super) id: Option<ColumnId>,
}

impl ColumnRef {
    /// Every column, with an object just before its fields.
    pub fn all(suite: &Suite) -> Vec<ColumnRef> {
        suite.model.ids().map(|id| ColumnRef::new(&suite.model, id)).collect()
    }

    /// Stands for all the inputs together, or for the one value of a schema that is no object's.
    pub fn whole(suite: &Suite) -> ColumnRef {
        let model = &suite.model;
        match model.top_level().next().filter(|_| is_lone_value(model)) {
            Some(lone) => ColumnRef::new(model, lone),
            None => ColumnRef { path: Vec::new(), is_extra_key: false, id: None },
        }
    }

    pub(super) fn new(model: &Model, id: ColumnId) -> ColumnRef {
        let path = keys(model, id);
        ColumnRef { path, is_extra_key: model.column(id).field.is_extra_key, id: Some(id) }
    }

    /// What a case holds in the column.
    pub(super) fn cell<'a>(&self, model: &Model, case: &'a Case) -> Option<&'a Value> {
        self.id.map_or(Some(case.inputs()), |id| cell(model, case, id))
    }

    /// The same, for the macro.
    pub fn value_in<'a>(&self, suite: &Suite, case: &'a Case) -> Option<&'a Value> {
        self.cell(&suite.model, case)
    }

    /// What the valid cases hold in the column.
    pub(super) fn valid_cells<'a>(
        &self,
        suite: &'a Suite,
    ) -> impl Iterator<Item = Option<&'a Value>> {
        suite
            .cases()
            .iter()
            .filter(|case| case.is_valid())
            .map(|case| self.cell(&suite.model, case))
    }

    /// Whether only serde can make an argument of its values.
    pub fn holds_objects(&self, suite: &Suite) -> bool {
        self.valid_cells(suite).flatten().any(holds_an_object)
    }
}

fn holds_an_object(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_an_object),
        _ => matches!(value, Value::Object(_)),
    }
}
