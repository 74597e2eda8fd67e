//! Small changes to a documented call, which mostly keep whatever makes it valid.

use casewise::Value;
use casewise::random::Random;
use itertools::Itertools;

use super::maker::Maker;
use super::matches::other_case;
use super::numbers;
use crate::shape::{Form, Member, Shape};

pub fn changed_call(maker: &mut Maker, columns: &[Member], example: &Value) -> Value {
    let surely = maker.random.below(columns.len());
    let entry = |(at, column): (usize, &Member)| {
        let value = match example.get(&column.name) {
            Some(value) if at == surely || maker.random.one_in(3) => {
                let once = changed(maker, &column.shape, value);
                // A text with a syntax seldom keeps it through two changes.
                match once.as_str().is_some() && !maker.random.one_in(3) {
                    true => once,
                    false => changed(maker, &column.shape, &once),
                }
            }
            Some(value) => value.clone(),
            None => maker.value(&column.shape, 0),
        };
        (column.name.clone(), value)
    };
    columns.iter().enumerate().map(entry).collect()
}

fn changed(maker: &mut Maker, shape: &Shape, value: &Value) -> Value {
    match (&shape.form, value) {
        (Form::Number(_), Value::Number(number)) => {
            let step = *maker.random.pick(&[-2.0, -1.0, 1.0, 1.0, 2.0, 3.0]);
            numbers::fitted(shape, number.to_f64() + step)
        }
        (Form::Text { is_char: false, .. }, Value::String(text))
            if let Some(own) = maker.rare_string() =>
        {
            reworded(text, own, &mut maker.random).into()
        }
        (Form::Text { is_char: false, .. }, Value::String(text)) if !text.is_empty() => {
            let mut characters = text.chars().collect_vec();
            let at = maker.random.below(characters.len());
            if characters[at].is_ascii_digit() {
                characters[at] = char::from(b'0' + maker.random.below(10) as u8);
            } else {
                edit(&mut characters, &mut maker.random);
            }
            characters.into_iter().collect::<String>().into()
        }
        (Form::List(item, size), Value::Array(items)) if !items.is_empty() => {
            let mut items = items.clone();
            let at = maker.random.below(items.len());
            if size.or(shape.tuple_size()).is_some() || maker.random.one_in(2) {
                items[at] = changed(maker, item, &items[at]);
            } else {
                edit(&mut items, &mut maker.random);
            }
            Value::Array(items)
        }
        _ => match shape.others.iter().find(|it| it.holds(value)) {
            Some(other) if maker.random.one_in(2) => changed(maker, other, value),
            _ => maker.value(shape, 0),
        },
    }
}

/// The text in the other letter case, or with one of the code's strings put in or in place of a word.
fn reworded(text: &str, own: &str, random: &mut Random) -> String {
    let runs = text.chars().chunk_by(|c| (c.is_alphabetic(), c.is_numeric()));
    let mut runs = runs.into_iter().map(|(_, run)| String::from_iter(run)).collect_vec();
    let at = random.below(runs.len() + 1);
    let is_alike =
        |run: &String| run.starts_with(char::is_alphabetic) == own.starts_with(char::is_alphabetic);
    match random.below(5) {
        0 => return other_case(text),
        1 | 2 if let Some(at) = runs.iter().rposition(is_alike) => runs[at] = own.into(),
        _ => runs.insert(at, own.into()),
    }
    runs.concat()
}

/// Drops, repeats or swaps one of the items, of which there must be some.
fn edit<T: Clone>(items: &mut Vec<T>, random: &mut Random) {
    let (at, other) = (random.below(items.len()), random.below(items.len()));
    match random.below(4) {
        0 => drop(items.remove(at)),
        1 => items.insert(other, items[at].clone()),
        2 => items.push(items[at].clone()),
        _ => items.swap(at, other),
    }
}
