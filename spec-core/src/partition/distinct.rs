//! Many different valid values of one field, for unique items and for the names of keys.

use indexmap::IndexSet;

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
    let mut found: IndexSet<Value> = values.valid_values().take(1).cloned().collect();
    let mut more = Vec::new();
    match (&field.form, found.first()) {
        (Form::Text(shape), _) => more.extend(shape.distinct(count).into_iter().map(Value::String)),
        (Form::Ranges(ranges), _) => {
            let starts = values.valid_values().filter_map(|value| ranges.scale.point(value));
            for (start, step) in starts.flat_map(|at| [(at, ranges.step), (at, -ranges.step)]) {
                let points = std::iter::successors(Some(start), |at| at.checked_add(step));
                let points = points.take_while(|&at| ranges.contains(at)).take(count);
                more.extend(points.map_while(|at| ranges.scale.value(at)));
            }
        }
        (Form::Object(fields), Some(ordinary)) => {
            for varied in fields {
                for value in distinct(inner, varied, &inner.quiet_values(varied), count) {
                    let mut entries = ordinary.entries().to_vec();
                    if let Some(entry) = entries.iter_mut().find(|(key, _)| *key == varied.name) {
                        entry.1 = value;
                    }
                    more.push(Value::Object(entries));
                }
            }
        }
        (Form::Array(form), _) => more.extend(arrays::with_distinct_heads(inner, form, count)),
        (Form::AnyOf(alternatives), _) => {
            for each in alternatives {
                more.extend(distinct(inner, each, &inner.quiet_values(each), count));
            }
        }
        (Form::Listed, _) if !field.is_category() => {
            more.extend(
                (1..=count).flat_map(|n| [Value::text(format!("text {n}")), Value::number(n)]),
            );
        }
        _ => {}
    }
    found.extend(more.into_iter().filter(|value| allows(field, value)).take(4 * count));
    found.extend(values.valid_values().cloned());
    found
}
