//! Strings: the samples of a shape, or near misses of the user's own.

use std::cell::RefCell;

use super::values::{Proposal, untested_length};
use crate::error::Notes;
use crate::judge::allows;
use crate::model::{Field, Form};
use crate::text::{Found, MAX_TESTED_LENGTH, Shape};
use crate::value::Value;

/// Searches for the samples of each shape once, since a schema has the same few in many places.
#[derive(Default)]
pub(super) struct Sampler(RefCell<Vec<(Shape, Vec<Proposal>)>>);

impl Sampler {
    fn samples(&self, shape: &Shape) -> Result<Vec<Proposal>, String> {
        if let Some((_, known)) = self.0.borrow().iter().find(|(other, _)| other == shape) {
            return Ok(known.clone());
        }
        let samples = shape.samples()?.into_iter();
        let found: Vec<_> =
            samples.map(|it| Proposal::new(Value::String(it.text), it.reason)).collect();
        self.0.borrow_mut().push((shape.clone(), found.clone()));
        Ok(found)
    }
}

pub(super) fn propose(
    sampler: &Sampler,
    field: &Field,
    shape: &Shape,
    notes: &mut Notes,
) -> Vec<Proposal> {
    if let Some(limit) = shape.max_length.or(shape.min_length).filter(|&n| n > MAX_TESTED_LENGTH) {
        notes.push(untested_length(field, limit, MAX_TESTED_LENGTH));
    }
    let examples = field.examples.iter().filter(|example| allows(field, example));
    let given = field.valid.iter().chain(examples).find_map(Value::as_str);
    let mut proposals = sampler.samples(shape).unwrap_or_else(|why| {
        if given.is_none() {
            notes.warn(
                field.span,
                why,
                r#"list some strings beside it: "valid": ["…"], "invalid": ["…"]"#,
            );
        }
        let misses = given.into_iter().flat_map(|valid| shape.near_misses(valid));
        misses.map(|it| Proposal::new(Value::String(it.text), it.reason)).collect()
    });
    // Code that tests a string for truth takes this one for absent.
    if field.optional == Some(true) || field.nullable == Some(true) {
        proposals.push(Proposal::new(Value::text(""), "is empty"));
    }
    let ruled_out = field.excluded.iter().filter_map(|other| match &other.form {
        Form::Text(other) => Some((other.patterns.first()?, false)),
        _ => None,
    });
    let ruled_out: Vec<_> = ruled_out.collect();
    if let Some(Found::Text(text)) = (!ruled_out.is_empty()).then(|| shape.find(None, &ruled_out)) {
        proposals.push(Proposal::new(Value::String(text), "avoids what is ruled out"));
    }
    proposals
}
