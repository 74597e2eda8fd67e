//! Reads Swagger 2 and OpenAPI 3.0 to 3.2. An operation is an object schema, with a property for
//! each part of the request.

mod amend;
mod body;
mod carrier;
mod columns;
mod facets;
mod files;
mod parameters;
mod request;
mod routes;
mod swagger;
mod wire;

use std::path::PathBuf;

pub(super) use amend::amend;
pub(super) use routes::{Endpoint, Route, dialect, is_openapi, operations};

use super::schema::{self, Schemas};
use super::{Node, Reading, read_document};
use crate::error::{Error, Notes, Source};
use crate::model::Policies;
use request::Request;

/// An operation as a spec document. The rest of its reading needs nothing that operations share.
pub(super) struct Translation {
    document: Node,
    policies: Policies,
    notes: Notes,
    files: Vec<PathBuf>,
}

pub(super) fn translate(
    source: &Source,
    name: &str,
    route: &Route,
    schemas: &mut Schemas,
) -> Result<Translation, Error> {
    let mut notes = Notes::default();
    let request = Request::read(route, schemas, &mut notes);
    if notes.has_errors() {
        return Err(notes.into_error(source));
    }
    let (schema, as_text) = (request.schema(), request.text_parts());
    let Some((mut document, validator)) =
        schema::translate(schemas, name, &schema, &as_text, &mut notes)
    else {
        return Err(notes.into_error(source));
    };
    document.set("http", Node::of(&request.http(), route.span));
    wire::keep_route(&mut document);
    wire::drop_untested_nulls(&mut document);
    if let Some(body) = &request.body {
        wire::settle_missing_body(&mut document, body);
        files::give_contents(&mut document, &body.files, &mut notes);
    }
    Ok(Translation {
        document,
        policies: schema::policies(validator),
        notes,
        files: schemas.files(),
    })
}

impl Translation {
    pub fn read(self, source: Source) -> Result<Reading, Error> {
        let Translation { mut document, policies, mut notes, files } = self;
        let mut reading =
            read_document(source.clone(), policies.clone(), document.clone(), notes.clone())?;
        if wire::exclude_unsendable(&mut document, &reading.model, &mut notes) {
            reading = read_document(source, policies, document, notes)?;
        }
        Ok(Reading { files, ..reading })
    }
}
