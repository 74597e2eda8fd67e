//! What `casewise-macros` needs beyond the public API. It may change in any release.

use super::code::calls;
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
    /// Whether it stands for the keys that a schema does not name, and so needs no parameter.
    pub is_extra_key: bool,
    /// Rust source of the inputs to convert where a type cannot hold the column's valid absence.
    pub stand_in: Option<String>,
    id: Option<ColumnId>,
}

impl Column {
    /// Stands for all the inputs together, or for the one value of a schema that is no object's.
    pub fn whole(suite: &Suite) -> Column {
        let lone = suite.model.top_level().next().filter(|_| calls::is_lone_value(&suite.model));
        Column {
            path: lone.map(|id| path(&suite.model, id)).unwrap_or_default(),
            numbers_are_text: false,
            is_extra_key: false,
            stand_in: None,
            id: lone,
        }
    }

    /// Whether the case is invalid, but may be valid without the column.
    pub fn decides(&self, suite: &Suite, case: &Case) -> bool {
        self.id.is_some_and(|id| calls::hinges_on(&suite.model, case, id))
    }

    /// Whether the case is invalid only to those who can tell null from absent in the column.
    pub fn is_valid_as_none(&self, suite: &Suite, case: &Case) -> bool {
        self.id.is_some_and(|id| calls::is_valid_as_none(&suite.model, case, id))
    }

    /// What a case holds in the column.
    pub fn cell<'a>(&self, case: &'a Case) -> Option<&'a Value> {
        self.path.iter().try_fold(case.inputs(), |value, name| value.get(name))
    }
}

/// Every column, with an object just before its fields.
pub fn columns(suite: &Suite, tests: &RustTests) -> Vec<Column> {
    let model = &suite.model;
    let column = |id| {
        let field = &model.column(id).field;
        let has = |test: fn(&Value) -> bool| field.valid.iter().any(test);
        let is_mixed = has(|v| v.as_str().is_some()) && has(|v| v.as_number().is_some());
        Column {
            path: path(model, id),
            numbers_are_text: is_mixed || field.kind == Some(Kind::Decimal),
            is_extra_key: calls::is_extra_key(model, id),
            stand_in: tests.stand_in(id),
            id: Some(id),
        }
    };
    model.ids().map(column).collect()
}

/// Whether the suite is made from a schema.
pub fn is_from_schema(suite: &Suite) -> bool {
    calls::is_schema(&suite.model)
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
