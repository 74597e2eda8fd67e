//! Reads OpenAPI 3.0 and 3.1. An operation is an object schema, with a property for each part of
//! the request.

mod body;
mod parameters;
mod routes;
mod wire;

pub(super) use routes::{Endpoint, Route, dialect, is_openapi, operations};

use super::schema::{Schemas, translate};
use super::{Node, Reading, read_document};
use crate::error::{Error, Notes, Source, Span};
use crate::model::{Location, Media};
use crate::value::Value;
use body::{BODY, Body};
use parameters::Parameter;

pub(super) fn read(
    source: Source,
    name: &str,
    route: &Route,
    schemas: &mut Schemas,
) -> Result<Reading, Error> {
    let mut notes = Notes::default();
    let parameters = parameters::read(route, schemas, &mut notes);
    let body = route.body.as_ref().and_then(|node| body::read(node, schemas, &mut notes));
    if parameters.is_empty() && body.is_none() && !notes.has_errors() {
        let message = format!("`{route}` takes no inputs that can be tested");
        notes.error(route.span, message, "pick an operation with parameters or a body");
    }
    if notes.has_errors() {
        return Err(notes.into_error(&source));
    }
    let mut as_text: Vec<&str> = Location::ALL.iter().map(|place| place.as_str()).collect();
    as_text.extend(body.as_ref().filter(|body| body.media == Media::Form).map(|_| BODY));
    let schema = request_schema(route.span, &parameters, body.as_ref());
    let Some((mut document, validator)) = translate(schemas, name, &schema, &as_text, &mut notes)
    else {
        return Err(notes.into_error(&source));
    };
    let http = target(route, &parameters, body.as_ref());
    document.set("http", Node::of(&http, route.span));
    wire::keep_route(&mut document);
    if body.as_ref().is_some_and(|body| !body.is_required) {
        wire::exclude_null_body(&mut document);
    }

    let read = |document: &Node, notes: &Notes| {
        let policies = super::schema::policies(validator.clone());
        read_document(source.clone(), policies, document.clone(), notes.clone())
    };
    let mut reading = read(&document, &notes)?;
    if wire::exclude_unsendable(&mut document, &reading.model, &mut notes) {
        reading = read(&document, &notes)?;
    }
    Ok(Reading { files: schemas.files(), ..reading })
}

fn request_schema(span: Span, parameters: &[Parameter], body: Option<&Body>) -> Node {
    let mut parts = Vec::new();
    for &location in Location::ALL {
        let own = parameters.iter().filter(|parameter| parameter.location == location);
        let fields: Vec<_> = own.map(|p| (&*p.name, p.schema.clone(), p.is_required)).collect();
        if !fields.is_empty() {
            parts.push((location.as_str(), object_schema(span, fields), true));
        }
    }
    parts.extend(body.map(|body| (BODY, body.schema.clone(), body.is_required)));
    object_schema(span, parts)
}

/// Each property comes as its name, its schema and whether it is required.
fn object_schema(span: Span, properties: Vec<(&str, Node, bool)>) -> Node {
    let required = properties.iter().filter(|(.., is_required)| *is_required);
    let required = Value::Array(required.map(|(name, ..)| Value::text(*name)).collect());
    let properties = properties.into_iter().map(|(name, schema, _)| (name, schema));
    let entries = [
        ("type", Node::text("object", span)),
        ("properties", Node::object(span, properties)),
        ("required", Node::of(&required, span)),
    ];
    Node::object(span, entries)
}

/// What a spec's `http` says. Encodings that are the default are left out.
fn target(route: &Route, parameters: &[Parameter], body: Option<&Body>) -> Value {
    let of_parameters = parameters.iter().filter(|p| p.encoding != p.location.encoding());
    let of_parameters = of_parameters.map(|p| (format!("{}.{}", p.location, p.name), p.encoding));
    let of_fields = body.iter().flat_map(|body| &body.encodings);
    let of_fields = of_fields.map(|(name, encoding)| (format!("{BODY}.{name}"), *encoding));
    let encodings: Vec<_> = of_parameters
        .chain(of_fields)
        .map(|(name, encoding)| (name, encoding.to_value()))
        .collect();
    let entries = [
        ("method", Some(Value::text(route.method.as_str()))),
        ("path", Some(Value::text(&route.path))),
        ("contentType", body.map(|body| Value::text(&body.content_type))),
        ("encodings", (!encodings.is_empty()).then_some(Value::Object(encodings))),
    ];
    Value::object(entries.into_iter().filter_map(|(key, value)| Some((key, value?))))
}
