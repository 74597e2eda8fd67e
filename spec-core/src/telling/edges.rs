//! Where a system often has a limit that it does not state: at the edges of 32 and 64 bits, and at
//! the ends of a pattern.

use itertools::Itertools;

use crate::judge::{allows, is_usable};
use crate::model::{Field, Form, Pick, Ranges};
use crate::partition::{Parts, Values};
use crate::text::TextFault;
use crate::value::{Scale, Value};

pub(crate) const EDGE: &str = "is at an edge of 32 or 64 bits";
pub(crate) const DOUBTFUL: &str = "is allowed, though often refused";
pub(super) const LOOSE: &str = "has more text beside what its pattern matches";

/// Edges are looked for this many levels inside a column.
const DEEPEST: usize = 4;

/// The most values for one column, however many integers it holds.
const MOST: usize = 32;

/// Valid values that are as small as can be around one such integer. An object's fields are columns.
pub(super) fn propose(parts: &Parts, field: &Field) -> Vec<Value> {
    match field.form {
        Form::Object(_) => Vec::new(),
        _ => within(parts, field, 0),
    }
}

/// A pattern without `^` or `$` allows any text beside its match, which few systems expect.
pub(super) fn loose_match(field: &Field, values: &Values) -> Option<Value> {
    const MORE: &str = "~x~";
    let Form::Text(shape) = &field.form else { return None };
    let is_foreign = shape.faults(MORE).iter().any(|it| matches!(it, TextFault::Pattern(_)));
    if !is_foreign || !field.real.is_empty() {
        return None;
    }
    let texts = || values.valid.keys().filter_map(Pick::cell).filter_map(Value::as_str);
    let first = |(before, after)| {
        let mut longer = texts().map(|text| Value::String(format!("{before}{text}{after}")));
        longer.find(|value| allows(field, value))
    };
    [("", MORE), (MORE, "")].into_iter().find_map(first)
}

fn within(parts: &Parts, field: &Field, depth: usize) -> Vec<Value> {
    let inner = |part: &Field| within(parts, part, depth + 1);
    let values: Vec<Value> = match &field.form {
        _ if depth > DEEPEST => Vec::new(),
        Form::Ranges(ranges) if is_of_integers(ranges) => beyond(ranges),
        Form::AnyOf(alternatives) => alternatives.iter().flat_map(|each| inner(each)).collect(),
        Form::Array(form) => {
            let size = form.min_items.max(form.prefix.len() + 1);
            let items = inner(&form.items).into_iter();
            items.filter_map(|item| parts.array(form, size, vec![item])).collect()
        }
        Form::Object(fields) => {
            let mut objects = Vec::new();
            for own in fields {
                objects.extend(inner(own).into_iter().map(|edge| {
                    let others = fields.iter().filter(|it| it.name != own.name);
                    let needed = others.filter(|it| !it.is_dispensable()).filter_map(|it| {
                        Some((&*it.name, parts.values(it).usual().cell()?.clone()))
                    });
                    Value::object(needed.chain([(&*own.name, edge)]))
                }));
            }
            objects
        }
        _ => Vec::new(),
    };
    values.into_iter().filter(|value| is_usable(field, value)).unique().take(MOST).collect()
}

fn is_of_integers(ranges: &Ranges) -> bool {
    let is_whole = ranges.is_whole || ranges.multiple.is_some_and(|it| it.is_integer());
    is_whole && ranges.scale == Scale::Number
}

/// The last number that fits and the first that does not, on each open side.
fn beyond(ranges: &Ranges) -> Vec<Value> {
    let halves = [1_i128 << 31, 1 << 63];
    let mut edges = Vec::new();
    if ranges.intervals.iter().any(|interval| interval.high.is_none()) {
        edges.extend(halves.iter().flat_map(|half| [half - 1, *half]));
    }
    if ranges.intervals.iter().any(|interval| interval.low.is_none()) {
        edges.extend(halves.iter().flat_map(|half| [-half, -half - 1]));
    }
    edges.into_iter().map(Value::number).collect()
}
