//! Whole objects, where their fields cannot combine as columns: each value of each field once.

use std::sync::Arc;

use indexmap::IndexMap;

use super::keys::OtherKeys;
use super::packs::packs;
use super::sizes::{self, MAX_TESTED_KEYS, Sizer};
use super::values::{Partitioner, Proposal, Reason, Values, untested_length};
use crate::error::Notes;
use crate::judge::{allows, value_faults};
use crate::model::{Field, Form, Kind, Pick};
use crate::value::Value;

/// A key, and what to put there. `None` leaves it out.
type Change = (String, Option<Value>);

pub(super) fn propose(
    inner: &dyn Partitioner,
    field: &Field,
    fields: &[Arc<Field>],
    notes: &mut Notes,
) -> Vec<Proposal> {
    let keys = &field.keys;
    if let Some(limit) = keys.max.or(Some(keys.min)).filter(|&n| n > MAX_TESTED_KEYS) {
        notes.push(untested_length(field, limit, MAX_TESTED_KEYS));
    }
    let others = (keys.has_limits() || fields.is_empty())
        .then(|| OtherKeys::new(inner, keys, fields.iter().map(|field| &*field.name)));
    let fields: Vec<Arc<Field>> =
        fields.iter().cloned().chain(others.iter().flat_map(OtherKeys::stand_ins)).collect();
    let values: Vec<Values> = fields.iter().map(|field| inner.values(field, notes)).collect();

    let present = fields.iter().zip(&values).filter_map(|(field, values)| {
        Some((field.name.clone(), values.valid_values().next()?.clone()))
    });
    let largest = sizes::tested(keys).map(|(size, _)| size).max();
    let more = others.iter().zip(largest).flat_map(|(others, size)| others.fillers(size + 1));
    let sizer = Sizer { keys, fields: &fields, fillers: present.chain(more).collect() };

    let is_sparse = fields.iter().any(|field| field.is_rare);
    let objects = Objects { field, fields: &fields, values, sizer, is_sparse };
    let foreign: Vec<Change> =
        field.excluded.iter().flat_map(|other| changes_of(inner, other)).collect();
    let Some(ordinary) = objects.ordinary(&foreign) else { return Vec::new() };
    let mut proposals = vec![Proposal::new(ordinary.clone(), "is ordinary")];
    let (together, apart) = objects.valid_together(&ordinary);
    proposals.extend(together);
    for change in objects.changes(|values| &values.invalid).chain(foreign).chain(apart) {
        proposals.extend(objects.with(&ordinary, change, "has a boundary value in one field"));
    }
    for (name, value) in others.iter().flat_map(OtherKeys::boundaries) {
        proposals.extend(objects.with(
            &ordinary,
            (name, Some(value)),
            "has a boundary name for one key",
        ));
    }
    proposals.extend(objects.sizer.propose(&ordinary));
    proposals
}

struct Objects<'a> {
    field: &'a Field,
    fields: &'a [Arc<Field>],
    /// For each of `fields`.
    values: Vec<Values>,
    sizer: Sizer<'a>,
    /// Some field is rare, so the objects are meant to stay small.
    is_sparse: bool,
}

impl Objects<'_> {
    fn faults(&self, object: &Value) -> usize {
        value_faults(self.field, Some(object)).len()
    }

    /// The change that gives each field the pick that `choose` finds among its values.
    fn one_each(&self, choose: impl Fn(&Values) -> Option<&Pick>) -> Vec<Change> {
        let each = self.fields.iter().zip(&self.values);
        each.filter_map(|(field, values)| Some(change(field, choose(values)?))).collect()
    }

    fn changes(
        &self,
        picks: fn(&Values) -> &IndexMap<Pick, Reason>,
    ) -> impl Iterator<Item = Change> {
        let each = self.fields.iter().zip(&self.values);
        each.flat_map(move |(field, values)| picks(values).keys().map(|pick| change(field, pick)))
    }

    fn step(&self, object: &Value, change: Change) -> Value {
        let key = change.0.clone();
        self.sizer.within_limits(changed(object, [change]), Some(&key))
    }

    /// A valid object. It walks away from those that `not` rules out, one field at a time.
    fn ordinary(&self, foreign: &[Change]) -> Option<Value> {
        let start =
            changed(&Value::Object(Vec::new()), self.one_each(|values| Some(values.ordinary())));
        let mut object = self.sizer.within_limits(start, None);
        while let count @ 1.. = self.faults(&object) {
            let changes = self.changes(|values| &values.valid).chain(foreign.iter().cloned());
            let mut steps = changes.map(|change| self.step(&object, change));
            object = steps.find(|step| self.faults(step) < count)?;
        }
        Some(object)
    }

    /// Objects that each hold one valid value of every field, or of a few where fields are rare, and
    /// the values that fit in none.
    fn valid_together(&self, ordinary: &Value) -> (Vec<Proposal>, Vec<Change>) {
        let (mut together, mut apart) = (Vec::new(), Vec::new());
        let is_sparse = self.is_sparse;
        for turn in 0..self.values.iter().map(|values| values.valid.len()).max().unwrap_or(0) {
            let mut changes = self.one_each(|values| Some(values.valid.get_index(turn)?.0));
            changes
                .retain(|(key, cell)| cell.is_some() || !is_sparse || ordinary.get(key).is_some());
            for pack in packs(changes, usize::MAX, |it| it.1.as_ref().filter(|_| is_sparse)) {
                let object = changed(ordinary, pack.clone());
                if allows(self.field, &object) {
                    together.push(Proposal::new(object, "has its fields' boundary values"));
                } else {
                    apart.extend(pack);
                }
            }
        }
        (together, apart)
    }

    /// The ordinary object with one change, unless too much is then wrong with it.
    fn with(&self, ordinary: &Value, change: Change, reason: &str) -> Option<Proposal> {
        let object = self.step(ordinary, change);
        // Without `not`, the faults are those of the one field, which were counted there.
        let is_counted = self.field.excluded.is_empty() && self.is_sparse;
        (is_counted || self.faults(&object) <= 2).then(|| Proposal::new(object, reason))
    }
}

fn change(field: &Field, pick: &Pick) -> Change {
    (field.name.clone(), pick.cell().cloned())
}

/// Each value of each field of an object that is ruled out.
fn changes_of(inner: &dyn Partitioner, other: &Field) -> Vec<Change> {
    let of_field = |field: &Arc<Field>| {
        let mut samples = Kind::JSON.into_iter().flat_map(Kind::samples);
        let other_type = samples.find(|sample| !allows(field, sample));
        let values = inner.quiet_values(field);
        let cells = values.cells().chain(other_type.as_ref().map(Some));
        cells.map(|cell| (field.name.clone(), cell.cloned())).collect::<Vec<_>>()
    };
    match &other.form {
        Form::AnyOf(alternatives) => {
            alternatives.iter().flat_map(|each| changes_of(inner, each)).collect()
        }
        Form::Object(fields) => fields.iter().flat_map(of_field).collect(),
        _ => Vec::new(),
    }
}

fn changed(object: &Value, changes: impl IntoIterator<Item = Change>) -> Value {
    let mut entries = object.entries().to_vec();
    for (key, cell) in changes {
        match (entries.iter().position(|entry| entry.0 == key), cell) {
            (Some(at), Some(value)) => entries[at].1 = value,
            (Some(at), None) => drop(entries.remove(at)),
            (None, cell) => entries.extend(cell.map(|value| (key, value))),
        }
    }
    Value::Object(entries)
}
