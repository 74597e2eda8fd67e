//! The items that keep an array from being ruled out, such as a match for each `contains`.
//!
//! Without them, an array that tests a limit has a second fault, and is refused whatever the limit.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::values::{Partitioner, Values};
use crate::judge::allows;
use crate::model::{ArrayForm, Field, Form, Kind};
use crate::value::Value;

#[derive(Default)]
pub(super) struct WaysOut<'a> {
    /// An array is ruled out if one of these allows all of its items.
    ruled_out: Vec<&'a Field>,
    /// Valid items, the ordinary one first, each with those of `ruled_out` that refuse it.
    items: Vec<(Value, BTreeSet<usize>)>,
}

impl<'a> WaysOut<'a> {
    /// `own` are the values of the form's items.
    pub fn new(inner: &dyn Partitioner, field: &'a Field, form: &ArrayForm, own: &Values) -> Self {
        let items_of = |other: &'a Field| match &other.form {
            Form::Array(other) if other.prefix.is_empty() => Some(&*other.items),
            _ => None,
        };
        let ruled_out = field.excluded.iter().filter_map(|other| items_of(other)).collect_vec();
        let mut ways = WaysOut { ruled_out, items: Vec::new() };
        if ways.ruled_out.is_empty() {
            return ways;
        }
        let examples = field.examples.iter().flat_map(|example| match example {
            Value::Array(items) => &items[..],
            _ => &[],
        });
        let theirs = ways.ruled_out.iter().flat_map(|other| inner.all_values(other));
        let samples = Kind::JSON.into_iter().flat_map(Kind::samples);
        let all = own.valid_values().chain(examples).cloned().chain(theirs).chain(samples);
        let valid = all.filter(|item| allows(&form.items, item));
        let judged = valid.map(|item| (ways.refusing(&item), item));
        let different = judged.unique_by(|(refusing, _)| refusing.clone());
        ways.items = different.map(|(refusing, item)| (item, refusing)).collect();
        ways
    }

    fn refusing(&self, item: &Value) -> BTreeSet<usize> {
        self.ruled_out.iter().positions(|other| !allows(other, item)).collect()
    }

    /// A few more items, with which an array that has the `given` ones is not ruled out.
    pub fn beside(&self, given: &[Value]) -> Vec<Value> {
        let mut escaped: BTreeSet<usize> = given.iter().flat_map(|it| self.refusing(it)).collect();
        let mut needed = Vec::new();
        loop {
            let helpful = self.items.iter().filter(|(_, refusing)| !refusing.is_subset(&escaped));
            let Some((item, refusing)) =
                helpful.min_by_key(|(_, refusing)| Reverse(refusing.difference(&escaped).count()))
            else {
                return needed;
            };
            escaped.extend(refusing);
            needed.push(item.clone());
        }
    }
}
