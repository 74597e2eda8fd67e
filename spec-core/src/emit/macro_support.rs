//! What `casewise-macros` needs beyond the public API. It may change in any release.

pub use super::rust::{RustTests, holds_an_object};
use crate::expr::ColumnId;
use crate::spec::{Kind, Model};
use crate::suite::{Case, Suite};
use crate::value::Value;

/// A column that a parameter can stand for.
pub struct Column {
    /// The names from the outermost object down.
    pub path: Vec<String>,
    /// Whether its numbers may be passed as text, being decimals or mixed with strings.
    pub numbers_are_text: bool,
}

impl Column {
    /// What a case holds in the column.
    pub fn cell<'a>(&self, case: &'a Case) -> Option<&'a Value> {
        self.path.iter().try_fold(case.inputs(), |value, name| value.get(name))
    }
}

/// Every column, with an object just before its fields.
pub fn columns(suite: &Suite) -> Vec<Column> {
    let model = &suite.model;
    let column = |id| {
        let field = &model.column(id).field;
        let has = |test: fn(&Value) -> bool| field.valid.iter().any(test);
        let is_mixed = has(|v| v.as_str().is_some()) && has(|v| v.as_number().is_some());
        Column {
            path: path(model, id),
            numbers_are_text: is_mixed || field.kind == Some(Kind::Decimal),
        }
    };
    model.ids().map(column).collect()
}

/// The paths of the columns in which a case holds an invalid value.
pub fn invalid_columns(suite: &Suite, case: &Case) -> Vec<Vec<String>> {
    case.invalid_columns.iter().map(|&id| path(&suite.model, id)).collect()
}

fn path(model: &Model, id: ColumnId) -> Vec<String> {
    let column = model.column(id);
    let mut path = column.parent.map(|parent| path(model, parent)).unwrap_or_default();
    path.push(column.field.name.clone());
    path
}
