//! Keeps neighbouring values apart where a float would round them together.
//!
//! With a maximum of 1000000 and a step of 0.01, the invalid 1000000.01 is 1000000 again as an
//! `f32`. Right code would accept it, so the subject gets the next `f32` instead, 1000000.06.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::expr::{Num, Part, Walk};
use crate::model::{Field, Form};
use crate::suite::Suite;
use crate::value::{Number, Scale, Value, to_decimal};

/// What stands for a number in each width of float.
#[derive(Clone, Copy)]
pub(crate) struct Floats {
    pub single: f32,
    pub double: f64,
}

/// The suite's numbers for which the nearest float will not do.
pub(super) fn moved_numbers(suite: &Suite) -> BTreeMap<Number, Floats> {
    let limits = limits(suite);
    let mut numbers = limits.clone();
    suite.cases().iter().for_each(|case| collect_numbers(case.inputs(), &mut numbers));
    let singles = moves(&numbers, &limits, |number| nearest(number).single.into());
    let doubles = moves(&numbers, &limits, Number::to_f64);

    let mut moved = BTreeMap::new();
    for (number, is_up) in singles {
        let single = &mut moved.entry(number).or_insert(nearest(number)).single;
        *single = if is_up { single.next_up() } else { single.next_down() };
    }
    for (number, is_up) in doubles {
        let double = &mut moved.entry(number).or_insert(nearest(number)).double;
        *double = if is_up { double.next_up() } else { double.next_down() };
    }
    moved.retain(|_, floats| floats.double.is_finite());
    moved
}

fn nearest(number: Number) -> Floats {
    Floats { single: number.to_string().parse().unwrap_or(f32::NAN), double: number.to_f64() }
}

/// Each number that must move, and whether upwards. Of those that round to one float, a limit
/// stays, because the subject's own literal rounds the same way. Without one, the shortest stays.
fn moves(
    numbers: &BTreeSet<Number>,
    limits: &BTreeSet<Number>,
    round: impl Fn(Number) -> f64,
) -> Vec<(Number, bool)> {
    let mut moves = Vec::new();
    for (float, alike) in &numbers.iter().copied().chunk_by(|&number| round(number)) {
        let alike = alike.collect_vec();
        if alike.len() == 1 || !float.is_finite() {
            continue;
        }
        let stays = |number: &Number| limits.contains(number) || number.is_zero();
        let shortest =
            alike.iter().position_min_by_key(|it| it.to_string().trim_end_matches('0').len());
        let fixed = alike.iter().positions(stays).minmax().into_option();
        let (first, last) = fixed.or(shortest.zip(shortest)).unwrap_or_default();
        moves.extend(alike[..first].iter().map(|&number| (number, false)));
        moves.extend(alike[last + 1..].iter().map(|&number| (number, true)));
    }
    moves
}

/// The bounds of the ranges, and the numbers in the conditions.
fn limits(suite: &Suite) -> BTreeSet<Number> {
    let mut limits = BTreeSet::new();
    suite.model.columns.iter().for_each(|column| collect_bounds(&column.field, &mut limits));
    for condition in suite.model.conditions() {
        condition.cond.walk(&mut |part| {
            if let Part::Num(Num::Constant(Some(exact))) = part {
                let signed = to_decimal(*exact).into_iter().flat_map(|number| [number, -number]);
                limits.extend(signed.map(Number::new));
            }
        });
    }
    limits
}

fn collect_bounds(field: &Field, limits: &mut BTreeSet<Number>) {
    match &field.form {
        Form::Ranges(ranges) if ranges.scale == Scale::Number => {
            let bounds = ranges.intervals.iter().flat_map(|it| it.low.into_iter().chain(it.high));
            limits.extend(bounds.map(|bound| Number::new(bound.at)));
        }
        Form::Array(array) => {
            array.prefix.iter().chain([&array.items]).for_each(|it| collect_bounds(it, limits));
        }
        Form::Object(fields) | Form::AnyOf(fields) => {
            fields.iter().for_each(|field| collect_bounds(field, limits));
        }
        _ => {}
    }
}

fn collect_numbers(value: &Value, numbers: &mut BTreeSet<Number>) {
    match value {
        Value::Number(number) => _ = numbers.insert(*number),
        Value::Array(items) => items.iter().for_each(|item| collect_numbers(item, numbers)),
        _ => value.entries().iter().for_each(|(_, value)| collect_numbers(value, numbers)),
    }
}
