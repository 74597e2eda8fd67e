//! Whole calls that are made up from the code's own strings and numbers, and from its examples.
//!
//! They are for the conditions that could not be followed. Such code turns on likenesses within one
//! call: lists of one length, a position inside a list, a word that is part of a text.

mod changes;
mod lists;
mod maker;
mod matches;
mod numbers;
mod theme;
mod words;

use casewise::Value;
use itertools::Itertools;

use crate::examples::{self, Example};
use crate::module::Function;
use crate::shape::{Form, Member, Shape};
use maker::Maker;
pub use theme::Vocabulary;

/// The most calls that are taken from the doc comment.
const MOST_EXAMPLES: usize = 12;

/// How many calls are made up for any function of texts or lists, for each condition that could
/// not be followed, and at most.
const LEAST_MADE: usize = 8;
const MADE_FOR_EACH: usize = 2;
const MOST_MADE: usize = 60;

/// After this many, nearly all are changes to documented calls.
const MANY_MADE: usize = 20;

/// The calls of the doc comment that the columns can hold, each as an object.
pub fn documented(function: &Function, columns: &[Member], examples: &[Example]) -> Vec<Value> {
    let call = |example: &Example| {
        let given = function.parameters.iter().zip(example);
        let given = given.filter_map(|(parameter, value)| {
            let default = || columns.iter().find(|it| it.name == parameter.name)?.default.clone();
            Some((&*parameter.name, value.clone().or_else(default)?))
        });
        let fits = |(name, value): &(&str, Value)| {
            columns.iter().any(|it| it.name == *name && it.shape.holds(value))
        };
        given.clone().all(|entry| fits(&entry)).then(|| given.collect())
    };
    // What the comment mentions is most likely for a function's only text.
    let mentioned = match columns {
        [only] if matches!(only.shape.form, Form::Text { is_char: false, .. }) => {
            let texts = examples::mentioned(&function.doc).into_iter();
            texts.map(|text| [(&*only.name, Value::from(text))].into_iter().collect()).collect()
        }
        _ => Vec::new(),
    };
    examples.iter().filter_map(call).chain(mentioned).unique().take(MOST_EXAMPLES).collect()
}

/// More calls, which differ from the documented ones.
pub fn made_up(
    columns: &[Member],
    vocabulary: &Vocabulary,
    documented: &[Value],
    unfollowed: usize,
) -> Vec<Value> {
    let is_open = |shape: &Shape| {
        shape.facts.is_count
            || matches!(shape.form, Form::Text { .. } | Form::List(..) | Form::Map(_))
    };
    let least = if columns.iter().any(|column| column.shape.has(is_open)) {
        LEAST_MADE
    } else {
        LEAST_MADE / 2
    };
    let count = (least + MADE_FOR_EACH * unfollowed)
        .saturating_sub(documented.len().min(least / 2))
        .min(MOST_MADE);
    let calls = (0..2 * count).map(|turn| {
        let mut maker = Maker::new(turn, vocabulary, columns);
        // Many conditions mean many guards, and only calls like the documented ones get past those.
        let example = match turn < MANY_MADE {
            true => (turn % 3 == 1).then_some(turn / 3),
            false => (turn % 5 != 0).then_some(turn),
        };
        match example.and_then(|at| documented.get(at % documented.len().max(1))) {
            Some(example) => changes::changed_call(&mut maker, columns, example),
            None => maker.record(columns),
        }
    });
    calls.filter(|call| !documented.contains(call)).unique().take(count).collect()
}
