//! Many different valid values of one field, for unique items and for the names of keys.

use indexmap::IndexSet;
use itertools::Itertools;

use super::arrays;
use super::values::{Partitioner, Values};
use crate::judge::allows;
use crate::model::{Field, Form};
use crate::value::Value;

/// Different valid values, as many as can be found up to about `count`.
pub(super) fn distinct(
    inner: &dyn Partitioner,
    field: &Field,
    values: &Values,
    count: usize,
) -> IndexSet<Value> {
    let ordinary = values.valid_values().next();
    let others = |part: &Field| inner.distinct(part, &inner.quiet_values(part), count);
    let more: Box<dyn Iterator<Item = Value> + '_> = match (&field.form, ordinary) {
        (Form::Text(shape), _) => Box::new(shape.distinct(count).into_iter().map(Value::String)),
        (Form::Ranges(ranges), _) => {
            let starts = values.valid_values().filter_map(|value| ranges.scale.point(value));
            let ways = starts.flat_map(|at| [(at, ranges.step), (at, -ranges.step)]);
            Box::new(ways.flat_map(move |(start, step)| {
                let points = std::iter::successors(Some(start), move |at| at.checked_add(step));
                let points = points.take_while(|&at| ranges.contains(at)).take(count);
                points.map_while(|at| ranges.scale.value(at))
            }))
        }
        (Form::Object(fields), Some(ordinary)) => Box::new(fields.iter().flat_map(move |varied| {
            others(varied).into_iter().map(move |value| with(ordinary, varied, value))
        })),
        (Form::Array(form), _) => {
            Box::new(arrays::with_distinct_heads(inner, form, count).into_iter())
        }
        (Form::AnyOf(alternatives), _) => Box::new(alternatives.iter().flat_map(|it| others(it))),
        (Form::Listed, _) if !field.is_category() => {
            Box::new((1..=count).flat_map(|n| [Value::text(format!("text {n}")), Value::number(n)]))
        }
        _ => Box::new(std::iter::empty()),
    };
    let more = more.filter(|value| allows(field, value)).take(4 * count);
    let all = ordinary.cloned().into_iter().chain(more).chain(values.valid_values().cloned());
    all.unique().take(2 * count).collect()
}

/// The object with another value in a field that it has, or leaves out only as that is rare.
fn with(object: &Value, field: &Field, value: Value) -> Value {
    let mut entries = object.entries().to_vec();
    match entries.iter_mut().find(|(key, _)| *key == field.name) {
        Some(entry) => entry.1 = value,
        None => entries.extend(field.is_rare.then(|| (field.name.clone(), value))),
    }
    Value::Object(entries)
}
