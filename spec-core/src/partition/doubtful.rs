//! Valid values that APIs often refuse, though their documents allow them.
//!
//! Among the combinations, one such refusal would hide every value that shares a case with it.

use super::values::Values;
use crate::expr::ColumnId;
use crate::model::{Field, Form, Model, Pick, Telling};
use crate::value::Value;

/// Takes the column's doubtful values out of the combinations, and gives each a case of its own. It
/// keeps those that the spec lists, and all of a column that a condition reads.
pub(super) fn set_apart(model: &Model, id: ColumnId, values: &mut Values) {
    let field = &model.column(id).field;
    let is_plain = model.http().is_some()
        && model.telling != Some(Telling::None)
        && model.outcomes.is_empty()
        && !field.is_rare
        && !model.conditions().any(|condition| condition.columns.contains(&id));
    if !is_plain {
        return;
    }
    let usual = values.usual().clone();
    let is_named = |value| {
        field.valid.contains(value) || field.real.contains(value) || field.examples.contains(value)
    };
    let picks = values.valid.keys().filter(|&pick| *pick != usual);
    let doubtful = picks.filter_map(Pick::cell).filter(|&it| is_doubtful(it) && !is_named(it));
    let doubtful: Vec<_> = doubtful.map(|it| (it.clone(), is_inner(field, values, it))).collect();
    for (value, is_inner) in doubtful {
        let pick = Pick::Value(value.clone());
        let reason = values.valid.shift_remove(&pick).flatten();
        if is_inner {
            values.replaced.push(pick);
        } else {
            values.doubtful.insert(value, reason);
        }
    }
    values.ordinary = values.valid.get_index_of(&usual).unwrap_or(0);
}

/// It lies between two other valid numbers of one range, so on its own it would add nothing to them.
fn is_inner(field: &Field, values: &Values, value: &Value) -> bool {
    let Form::Ranges(ranges) = &field.form else { return false };
    let points = || values.valid_values().filter_map(|it| ranges.scale.point(it));
    let is_between = |own| points().any(|it| it < own) && points().any(|it| it > own);
    ranges.intervals.len() == 1 && ranges.scale.point(value).is_some_and(is_between)
}

/// It is or holds an empty text, or a number at or beyond the edge of 32 bits.
fn is_doubtful(value: &Value) -> bool {
    match value {
        Value::String(text) => text.is_empty(),
        Value::Number(number) => number.to_f64().abs() >= f64::from(i32::MAX),
        Value::Array(items) => items.iter().any(is_doubtful),
        _ => value.entries().iter().any(|(_, inner)| is_doubtful(inner)),
    }
}
