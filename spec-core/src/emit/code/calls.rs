//! What a call by parameters cannot express of a case.
//!
//! An object of inputs can lack a key or have an extra one. A list of arguments cannot, so a case
//! whose fault is just that would reach the subject as a valid one.

use itertools::Itertools;

use crate::expr::ColumnId;
use crate::model::Model;
use crate::suite::{Case, Suite};
use crate::value::Value;

/// Whether the source is a schema of something other than an object, such as a string. Its one
/// column has no `optional`, which the column of a lone property always has.
pub(crate) fn is_lone_value(model: &Model) -> bool {
    let only = model.top_level().exactly_one();
    model.policies.is_one_document && only.is_ok_and(|id| model.column(id).field.optional.is_none())
}

/// The column that stands for the keys which the inputs' schema does not name.
pub(crate) fn extra_key(model: &Model) -> Option<ColumnId> {
    model.top_level().find(|&id| model.column(id).field.is_extra_key)
}

/// Whether the case may be valid once the column is left out, though it is invalid with it.
pub(crate) fn hinges_on(model: &Model, case: &Case, id: ColumnId) -> bool {
    !case.is_valid
        && cell(model, case, id).is_some()
        && case.invalid_columns.iter().all(|&invalid| invalid == id)
}

/// Whether the case's one fault is null where absent is valid, or the other way round.
pub(crate) fn is_valid_as_none(model: &Model, case: &Case, id: ColumnId) -> bool {
    let field = &model.column(id).field;
    case.invalid_columns == [id]
        && match cell(model, case, id) {
            None => field.nullable == Some(true),
            Some(Value::Null) => field.optional == Some(true),
            Some(_) => false,
        }
}

/// What stands in for an optional property whose parameter cannot be left out: its `default`, or
/// else any valid value. Under rules, nothing can.
pub(crate) fn stand_in(suite: &Suite, id: ColumnId) -> Option<&Value> {
    let model = &suite.model;
    let field = &model.column(id).field;
    if !model.policies.is_one_document || !model.rules.is_empty() || field.optional != Some(true) {
        return None;
    }
    let valid = suite.cases().iter().filter(|case| case.is_valid);
    let tested = valid.filter_map(|case| cell(model, case, id));
    let found = field.examples.iter().chain(&field.valid).chain(tested).next();
    found.filter(|_| field.nullable != Some(true))
}

pub(crate) fn cell<'a>(model: &Model, case: &'a Case, id: ColumnId) -> Option<&'a Value> {
    let column = model.column(id);
    let owner = column.parent.map_or(Some(case.inputs()), |parent| cell(model, case, parent));
    owner?.get(&column.field.name)
}
