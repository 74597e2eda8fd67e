//! Whole objects, for an array's items: each value of each field once.

use std::sync::Arc;

use super::{Proposal, Values, field_values};
use crate::error::Notes;
use crate::spec::{Field, Pick};
use crate::value::Value;

pub(super) fn propose(fields: &[Arc<Field>], notes: &mut Notes) -> Vec<Proposal> {
    let values: Vec<Values> = fields.iter().map(|field| field_values(field, notes)).collect();
    let object = |pick: &dyn Fn(usize) -> Option<Pick>| {
        let entries = fields
            .iter()
            .enumerate()
            .filter_map(|(at, field)| Some((field.name.as_str(), pick(at)?.cell()?.clone())));
        Value::object(entries)
    };
    let ordinary = |at: usize| Some(values[at].ordinary().clone());
    let mut proposals = vec![Proposal::new(object(&ordinary), "is ordinary")];
    for turn in 0..values.iter().map(|each| each.valid.len()).max().unwrap_or(0) {
        let pick = |at: usize| values[at].valid.keys().nth(turn).cloned().or_else(|| ordinary(at));
        proposals.push(Proposal::new(object(&pick), "has its fields' boundary values"));
    }
    for (faulty, each) in values.iter().enumerate() {
        for wrong in each.invalid.keys() {
            let pick = |at: usize| if at == faulty { Some(wrong.clone()) } else { ordinary(at) };
            proposals.push(Proposal::new(object(&pick), "has one bad field"));
        }
    }
    proposals
}
