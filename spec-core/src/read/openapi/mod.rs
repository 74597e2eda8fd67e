//! Reads Swagger 2 and OpenAPI 3.0 to 3.2. An operation is an object schema, with a property for
//! each part of the request.

mod amend;
mod body;
mod carrier;
mod columns;
mod examples;
mod facets;
mod files;
mod ids;
mod parameters;
mod request;
mod responses;
mod routes;
mod security;
mod swagger;
mod wire;

use std::path::PathBuf;

pub(super) use amend::amend;
pub(super) use ids::Neighbour;
pub(super) use routes::{Endpoint, Route, dialect, is_openapi, operations};

use super::schema::{self, Schemas};
use super::{Node, Reading, read_document};
use crate::error::{Error, Notes, Source};
use crate::model::Policies;
use crate::value::Value;
use ids::Finder;
use request::Request;

/// An operation as a spec document. The rest of its reading needs nothing that operations share.
pub(super) struct OperationDocument {
    document: Node,
    policies: Policies,
    notes: Notes,
    files: Vec<PathBuf>,
    /// Those beside the schemas, by column.
    pub examples: Vec<(String, Value)>,
}

pub(super) fn translate(
    source: &Source,
    own: Neighbour,
    all: &[Neighbour],
    schemas: &mut Schemas,
) -> Result<OperationDocument, Error> {
    let (name, route, mut notes) = (own.id, own.route, Notes::default());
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
    let files = schemas.files();
    let mut http = Node::of(&request.http(), route.span);
    for (key, value) in details(&Finder { own, all }, &mut document, schemas) {
        http.set(key, Node::of(&value, route.span));
    }
    document.set("http", http);
    wire::keep_route(&mut document);
    wire::drop_untested_nulls(&mut document);
    if let Some(body) = &request.body {
        wire::settle_missing_body(&mut document, body);
        files::give_contents(&mut document, &body.files, &mut notes);
    }
    Ok(OperationDocument {
        document,
        policies: schema::policies(validator),
        notes,
        files,
        examples: request.examples(),
    })
}

/// What a spec's `http` says of credentials, ids and responses.
fn details(
    finder: &Finder,
    document: &mut Node,
    schemas: &mut Schemas,
) -> Vec<(&'static str, Value)> {
    let route = finder.own.route;
    let mut details = Vec::from_iter(security::read(route, schemas).map(|it| ("security", it)));
    let ids = finder.find(document, schemas);
    // With `ids`, even empty ones, a test changes and deletes only what it has created.
    if !ids.is_empty() || ["PUT", "PATCH", "DELETE"].contains(&&*route.method) {
        details.push(("ids", Value::Object(ids)));
    }
    let given = responses::read(route, schemas).into_iter().filter(|(_, all)| !all.is_empty());
    details.extend(given.map(|(key, all)| (key, Value::Object(all))));
    details
}

impl OperationDocument {
    pub fn read(self, source: Source) -> Result<Reading, Error> {
        let OperationDocument { mut document, policies, mut notes, files, examples } = self;
        let mut reading =
            read_document(source.clone(), policies.clone(), document.clone(), notes.clone())?;
        if examples::list(&mut document, &reading.model, &examples) {
            reading =
                read_document(source.clone(), policies.clone(), document.clone(), notes.clone())?;
        }
        if wire::exclude_unsendable(&mut document, &reading.model, &mut notes) {
            reading = read_document(source, policies, document, notes)?;
        }
        Ok(Reading { files, ..reading })
    }
}
