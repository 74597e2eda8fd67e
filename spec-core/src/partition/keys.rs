//! The keys to give an object beside its fields.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::values::{Partitioner, Values};
use crate::judge::allows;
use crate::model::{Field, Form, Keys, Kind};
use crate::text::{Pattern, Shape};
use crate::value::Value;

/// The name for a key that could have any.
pub(crate) const EXTRA_KEY: &str = "extraKey";

pub(crate) struct OtherKeys<'a> {
    inner: &'a dyn Partitioner,
    keys: &'a Keys,
    /// The names of the object's fields.
    taken: Vec<&'a str>,
    /// Columns of names: one for each pattern, and the object's own.
    sources: Vec<(Field, Rc<Values>)>,
    /// Values that some of the keys may hold, the ordinary ones first.
    values: Vec<Value>,
}

impl<'a> OtherKeys<'a> {
    pub(super) fn new(
        inner: &'a dyn Partitioner,
        keys: &'a Keys,
        taken: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let shape = match keys.names.as_deref().map(|names| &names.form) {
            None => Some(Shape::default()),
            Some(Form::Text(shape)) => Some(shape.clone()),
            Some(_) => None,
        };
        let matching = |(pattern, _): &(Pattern, _)| {
            let mut shape = shape.clone()?;
            shape.patterns.push(pattern.clone());
            Some(Field { form: Form::Text(shape), ..Field::default() })
        };
        let sources =
            keys.patterned.iter().filter_map(matching).chain(keys.names.as_deref().cloned());
        let with_values = |names: Field| {
            let values = inner.quiet_values(&names);
            (names, values)
        };
        let mut values = Vec::new();
        for field in keys.patterned.iter().map(|(_, field)| field).chain(&keys.others) {
            values.extend(inner.quiet_values(field).valid_values().cloned());
        }
        values.extend(Kind::JSON.into_iter().flat_map(Kind::samples));
        let taken = taken.into_iter().collect();
        OtherKeys { inner, keys, taken, sources: sources.map(with_values).collect(), values }
    }

    /// For each pattern, and for the keys that match none, an optional field that stands for all.
    pub fn stand_ins(&self) -> Vec<Arc<Field>> {
        let keys = self.keys;
        let names: Vec<String> = self.names().filter(|name| self.is_well_named(name)).collect();
        let patterned = keys.patterned.iter().map(|(pattern, field)| {
            let matching = names.iter().filter(|name| pattern.is_match(name));
            (matching.min_by_key(|name| keys.fields_for(name).len()), field)
        });
        let unmatched = names.iter().find(|name| !keys.has_pattern_for(name));
        let stand_in = |(name, field): (Option<&String>, &Arc<Field>)| {
            let name = name?.clone();
            Some(Arc::new(Field { name, optional: Some(true), ..Field::clone(field) }))
        };
        let all = patterned.chain(keys.others.iter().map(|field| (unmatched, field)));
        all.filter_map(stand_in).unique_by(|field| field.name.clone()).collect()
    }

    /// Keys whose names lie on both sides of each limit. Nothing but its name is wrong with one.
    pub fn boundaries(&self) -> impl Iterator<Item = (String, Value)> {
        self.names().filter_map(|name| {
            let value = self.value_for(&name).or(self.values.first())?.clone();
            Some((name, value))
        })
    }

    /// Up to `count` valid keys, to bring an object to a size.
    pub fn fillers(&self, count: usize) -> Vec<(String, Value)> {
        let enough = count + self.taken.len();
        let made = self
            .sources
            .iter()
            .flat_map(|(names, values)| self.inner.distinct(names, values, enough));
        let made = made.filter_map(|name| name.as_str().map(str::to_owned));
        let numbered = (1..=enough).map(|n| format!("{EXTRA_KEY}{n}"));
        let names = made.chain(numbered).unique();
        let names = names.filter(|name| self.is_free(name) && self.is_well_named(name));
        let entries = names.filter_map(|name| Some((name.clone(), self.value_for(&name)?.clone())));
        entries.take(count).collect()
    }

    /// The names that are tested, the ordinary ones first.
    fn names(&self) -> impl Iterator<Item = String> {
        let keys = self.keys;
        let any = (keys.names.is_none() && keys.others.is_some()).then_some(EXTRA_KEY);
        let tested = self.sources.iter().flat_map(|(_, values)| {
            values.valid_values().chain(values.cells().flatten()).filter_map(Value::as_str)
        });
        // Pydantic refuses a key that misses the pattern, though its schema says nothing of one.
        let is_spoken_of = move |name: &str| {
            keys.patterned.is_empty()
                || !keys.fields_for(name).is_empty()
                || !self.is_well_named(name)
        };
        let names = any.into_iter().chain(tested).unique();
        names.filter(move |name| self.is_free(name) && is_spoken_of(name)).map(str::to_owned)
    }

    fn is_free(&self, name: &str) -> bool {
        !self.taken.contains(&name)
    }

    fn is_well_named(&self, name: &str) -> bool {
        self.keys.names.as_ref().is_none_or(|names| allows(names, &Value::text(name)))
    }

    fn value_for(&self, name: &str) -> Option<&Value> {
        let fields = self.keys.fields_for(name);
        self.values.iter().find(|value| fields.iter().all(|field| allows(field, value)))
    }
}
