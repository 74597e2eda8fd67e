//! Where every source ends: its spec document becomes the model.

use std::path::PathBuf;

use super::{Node, spec};
use crate::error::{Error, Notes, Source};
use crate::model::{Model, Policies};
use crate::stack::with_room;

/// A model, the spec document that it was made from, and the warnings on the way.
pub(crate) struct Reading {
    pub model: Model,
    pub document: Node,
    pub notes: Notes,
    /// The other files that the source refers to.
    pub files: Vec<PathBuf>,
    /// For one of a document's operations, its id as part of a file's name.
    pub operation: Option<String>,
}

pub(crate) fn read_document(
    source: Source,
    policies: Policies,
    document: Node,
    mut notes: Notes,
) -> Result<Reading, Error> {
    let model = with_room(|| spec::read(source, policies, &document, &mut notes));
    if notes.has_errors() {
        return Err(notes.into_error(&model.source));
    }
    Ok(Reading { model, document, notes, files: Vec::new(), operation: None })
}
