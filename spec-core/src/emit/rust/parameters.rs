//! Finds the cases that cannot reach a Rust function, because its types have no such values.

use std::mem::discriminant;

use super::columns::ColumnRef;
use super::shape::Shape;
use crate::emit::code::calls::{hinges_on, is_valid_as_none, stand_in};
use crate::emit::code::holds_only_strings;
use crate::model::Kind;
use crate::suite::{Case, Suite};
use crate::value::Value;

/// The parameters that a suite's inputs go to.
pub struct Parameters<'a> {
    /// Those that take a column.
    pub all: Vec<Parameter<'a>>,
    /// The columns for extra keys that no parameter takes.
    pub extra_keys: Vec<&'a ColumnRef>,
}

/// A parameter that takes a column.
pub struct Parameter<'a> {
    name: String,
    /// What is known of its type.
    pub shape: Shape,
    /// What it takes.
    pub column: &'a ColumnRef,
    suite: &'a Suite,
    /// One value of each JSON type that the valid cases hold there.
    valid_samples: Vec<Option<&'a Value>>,
    uses_serde: bool,
}

impl Parameters<'_> {
    /// Why the case cannot reach the function, if it cannot.
    pub fn obstacle(&self, suite: &Suite, case: &Case) -> Option<String> {
        let mut extra_keys = self.extra_keys.iter().filter_map(|column| column.id);
        if extra_keys.any(|id| hinges_on(&suite.model, case, id)) {
            return Some("no parameter takes an extra key".into());
        }
        self.all.iter().find_map(|parameter| parameter.obstacle(case))
    }
}

impl<'a> Parameter<'a> {
    /// `name` is how messages call it.
    pub fn new(
        name: String,
        shape: Shape,
        column: &'a ColumnRef,
        suite: &'a Suite,
    ) -> Parameter<'a> {
        let mut valid_samples = Vec::new();
        for cell in column.valid_cells(suite) {
            if !valid_samples.iter().any(|&other| is_same_type(cell, other)) {
                valid_samples.push(cell);
            }
        }
        Parameter {
            name,
            shape,
            column,
            suite,
            valid_samples,
            uses_serde: column.holds_objects(suite),
        }
    }

    /// Why the case cannot reach the function through this parameter, if it cannot.
    pub fn obstacle(&self, case: &Case) -> Option<String> {
        let (model, id, name) = (&self.suite.model, self.column.id?, &self.name);
        if let Some(object) = model.lineage(id).skip(1).find(|it| case.invalid_columns.contains(it))
        {
            let object = &model.column(object).path;
            return Some(format!("`{object}` is taken apart, so it cannot be invalid as a whole"));
        }
        let cell = self.column.cell(model, case);
        if self.shape.confuses_with_null(cell) && is_valid_as_none(model, case, id) {
            return Some(format!("the type of `{name}` cannot tell null from absent"));
        }
        let field = &model.column(id).field;
        let has = |test: fn(&Value) -> bool| field.valid.iter().any(test);
        let is_mixed = has(|it| it.as_str().is_some()) && has(|it| it.as_number().is_some());
        // An invalid number gets as far as the valid ones do.
        let has_numbers = self.valid_samples.iter().any(|it| matches!(it, Some(Value::Number(_))));
        let numbers_are_text =
            is_mixed || field.kind == Some(Kind::Decimal) || (has_numbers && !case.is_valid());
        // A type's own parser gets text and numbers. Anything else needs a type that is made for it.
        let is_parsed = |cell: Option<&Value>| match cell {
            Some(_) if self.uses_serde || case.is_valid() => true,
            Some(Value::String(_) | Value::Bool(_)) => true,
            Some(Value::Number(_)) => !holds_only_strings(field),
            _ => self.valid_samples.iter().any(|&valid| is_same_type(cell, valid)),
        };
        let has_stand_in = cell.is_none() && stand_in(self.suite, id).is_some();
        let has_text = self.valid_samples.iter().any(|it| matches!(it, Some(Value::String(_))));
        match cell {
            Some(Value::String(_)) if has_text && self.shape.is_bytes() => None,
            _ if has_stand_in || self.shape.may_hold(cell, numbers_are_text, &is_parsed) => None,
            Some(value) => Some(format!("the type of `{name}` cannot hold {}", value.brief())),
            None => Some(format!("`{name}` is no `Option`, so it cannot be left out")),
        }
    }
}

fn is_same_type(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.map(discriminant) == b.map(discriminant)
}
