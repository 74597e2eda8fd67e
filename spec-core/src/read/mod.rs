//! Reads sources. Each format becomes a spec document, and one reader makes that the model.

mod decode;
mod document;
mod json;
mod rows;
mod spec;

pub(crate) use decode::{decode, read_file};
pub(crate) use document::{Data, Node};
pub(crate) use json::parse_json;
pub(crate) use rows::Rows;

use crate::error::{Error, Notes, Source};
use crate::spec::{Model, Origin};

/// A model, the spec document that it was made from, and the warnings on the way.
pub(crate) struct Reading {
    pub model: Model,
    pub document: Node,
    pub notes: Notes,
}

/// Tells the format from the content.
pub(crate) fn read(source: Source) -> Result<Reading, Error> {
    let mut notes = Notes::default();
    match parse_json(&source.text, &mut notes) {
        Some(document) => read_document(source, Origin::Spec, document, notes),
        None => Err(notes.into_error(&source)),
    }
}

fn read_document(
    source: Source,
    origin: Origin,
    document: Node,
    mut notes: Notes,
) -> Result<Reading, Error> {
    let model = spec::read(source, origin, &document, &mut notes);
    if notes.has_errors() {
        return Err(notes.into_error(&model.source));
    }
    Ok(Reading { model, document, notes })
}
