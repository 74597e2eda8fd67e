//! Whole objects, where their fields cannot combine as columns: each value of each field once.

use std::sync::Arc;

use super::{Proposal, Values, field_values};
use crate::error::Notes;
use crate::judge::flaws;
use crate::spec::{Field, Form, Kind, Pick};
use crate::value::Value;

/// A key, and what to put there. `None` leaves it out.
type Change = (String, Option<Value>);

pub(super) fn propose(field: &Field, fields: &[Arc<Field>], notes: &mut Notes) -> Vec<Proposal> {
    let values: Vec<Values> = fields.iter().map(|field| field_values(field, notes)).collect();
    let change = |at: usize, pick: &Pick| (fields[at].name.clone(), pick.cell().cloned());
    let ordinary = (0..fields.len()).map(|at| change(at, values[at].ordinary()));
    let mut base = changed(&Value::Object(Vec::new()), ordinary);
    let faults = |object: &Value| flaws(field, Some(object)).len();

    let own = |picks: fn(&Values) -> Vec<&Pick>| {
        let each = values
            .iter()
            .enumerate()
            .flat_map(|(at, each)| picks(each).into_iter().map(move |pick| (at, pick)));
        each.map(|(at, pick)| change(at, pick)).collect::<Vec<Change>>()
    };
    let (valid, invalid) =
        (own(|each| each.valid.keys().collect()), own(|each| each.invalid.keys().collect()));
    let foreign: Vec<Change> = field.excluded.iter().flat_map(|other| changes_of(other)).collect();
    // Walks away from the objects that `not` rules out, one field at a time.
    while let count @ 1.. = faults(&base) {
        let mut steps = valid.iter().chain(&foreign).map(|step| changed(&base, [step.clone()]));
        match steps.find(|step| faults(step) < count) {
            Some(step) => base = step,
            None => return Vec::new(),
        }
    }

    let mut proposals = vec![Proposal::new(base.clone(), "is ordinary")];
    let mut alone: Vec<Change> = [invalid, foreign].concat();
    for turn in 0..values.iter().map(|each| each.valid.len()).max().unwrap_or(0) {
        let picks = values
            .iter()
            .enumerate()
            .filter_map(|(at, each)| Some(change(at, each.valid.get_index(turn)?.0)));
        let object = changed(&base, picks.clone());
        if faults(&object) == 0 {
            proposals.push(Proposal::new(object, "has its fields' boundary values"));
        } else {
            alone.extend(picks);
        }
    }
    let objects =
        alone.into_iter().map(|step| changed(&base, [step])).filter(|object| faults(object) <= 2);
    proposals
        .extend(objects.map(|object| Proposal::new(object, "has a boundary value in one field")));
    proposals
}

/// Each value of each field of an object that is ruled out.
fn changes_of(other: &Field) -> Vec<Change> {
    match &other.form {
        Form::AnyOf(alternatives) => {
            alternatives.iter().flat_map(|each| changes_of(each)).collect()
        }
        Form::Object(fields) => {
            let changes = fields.iter().flat_map(|field| {
                let values = field_values(field, &mut Notes::default());
                let cells = values
                    .valid
                    .keys()
                    .chain(values.invalid.keys())
                    .map(|pick| pick.cell().cloned());
                let other_type = Kind::JSON
                    .iter()
                    .flat_map(|kind| kind.samples())
                    .find(|sample| !flaws(field, Some(sample)).is_empty());
                cells
                    .chain(other_type.map(Some))
                    .map(|cell| (field.name.clone(), cell))
                    .collect::<Vec<_>>()
            });
            changes.collect()
        }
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
