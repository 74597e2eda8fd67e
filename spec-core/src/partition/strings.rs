//! Strings: the samples of a shape, or near misses of the user's own.

use super::values::{Proposal, untested_length};
use crate::error::Notes;
use crate::judge::allows;
use crate::model::{Field, Form};
use crate::text::{Found, MAX_TESTED_LENGTH, Shape};
use crate::value::Value;

pub(super) fn propose(field: &Field, shape: &Shape, notes: &mut Notes) -> Vec<Proposal> {
    if let Some(limit) = shape.max_length.or(shape.min_length).filter(|&n| n > MAX_TESTED_LENGTH) {
        notes.push(untested_length(field, limit, MAX_TESTED_LENGTH));
    }
    let examples = field.examples.iter().filter(|example| allows(field, example));
    let given = field.valid.iter().chain(examples).find_map(Value::as_str);
    let samples = shape.samples().unwrap_or_else(|why| {
        if given.is_none() {
            notes.warn(
                field.span,
                why,
                r#"list some strings beside it: "valid": ["…"], "invalid": ["…"]"#,
            );
        }
        given.map_or_else(Vec::new, |valid| shape.near_misses(valid))
    });
    let mut proposals: Vec<Proposal> = samples
        .into_iter()
        .map(|sample| Proposal::new(Value::String(sample.text), sample.reason))
        .collect();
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
