//! Reads an operation's parameters.

use super::examples;
use super::facets::{of_type, writable};
use super::routes::Route;
use crate::error::{Notes, Span};
use crate::model::{Encoding, Location, Media, Style, placeholders, without_greed};
use crate::read::schema::Schemas;
use crate::read::{Node, Reader};
use crate::value::Value;

/// OpenAPI says to ignore the first three as parameters. The rest belong to the connection.
const RESERVED_HEADERS: [&str; 7] = [
    "accept",
    "content-type",
    "authorization",
    "host",
    "content-length",
    "transfer-encoding",
    "connection",
];

pub(super) struct Parameter {
    pub name: String,
    pub location: Location,
    pub schema: Node,
    pub is_required: bool,
    pub encoding: Encoding,
    pub example: Option<Value>,
    span: Span,
}

impl Parameter {
    fn is_same(&self, other: &Parameter) -> bool {
        let ignores_case = self.location == Location::Header;
        self.location == other.location
            && (self.name == other.name
                || (ignores_case && self.name.eq_ignore_ascii_case(&other.name)))
    }
}

/// The path's parameters and then the operation's, with references followed.
pub(super) fn declared(route: &Route, schemas: &mut Schemas, notes: &mut Notes) -> Vec<Node> {
    let mut reader = Reader { notes };
    let mut nodes = Vec::new();
    for list in &route.parameters {
        nodes.extend(reader.each(Some(list), |reader, it| reader.notes.keep(schemas.follow(it))));
    }
    nodes
}

pub(super) fn is_in(parameter: &Node, place: &str) -> bool {
    parameter.get("in").and_then(Node::as_str) == Some(place)
}

/// An operation's own parameter takes the place of its path's.
pub(super) fn read(
    route: &Route,
    nodes: &[Node],
    schemas: &mut Schemas,
    notes: &mut Notes,
) -> Vec<Parameter> {
    let mut reader = Reader { notes };
    let mut parameters: Vec<Parameter> = Vec::new();
    for parameter in nodes.iter().filter_map(|node| parameter(node, schemas, &mut reader)) {
        match parameters.iter_mut().find(|earlier| earlier.is_same(&parameter)) {
            Some(earlier) => *earlier = parameter,
            None => parameters.push(parameter),
        }
    }
    if !notes.has_errors() {
        fit_to_path(route, &mut parameters, notes);
    }
    parameters
}

fn parameter(node: &Node, schemas: &mut Schemas, reader: &mut Reader) -> Option<Parameter> {
    let hint = "a parameter has `name`, `in` and `schema`";
    let name = reader.required(node, "name", hint)?;
    let (span, name) = (name.span, reader.name(name)?.to_owned());
    let location = reader.required(node, "in", hint)?;
    let location: Location = reader.keyword(location)?;
    if location == Location::Header && RESERVED_HEADERS.contains(&&*name.to_ascii_lowercase()) {
        let message = format!("the header `{name}` is not tested as a parameter");
        reader.notes.warn(span, message, "if the server needs it, put it in CASEWISE_HEADERS");
        return None;
    }
    let is_required = reader.flag_at(node, "required") == Some(true);
    let (holder, encoding) = match node.get("content").and_then(|all| all.entries().first()) {
        Some(media) => {
            let is_json = Media::of(&media.key) == Some(Media::Json);
            let json = is_json.then_some(Encoding { style: Style::Json, explodes: false });
            (reader.notes.keep(schemas.follow(&media.value))?, json.unwrap_or(location.encoding()))
        }
        None => (node.clone(), reader.encoding(node, location)),
    };
    let schema = holder.get("schema").cloned().map(writable).unwrap_or_else(|| {
        let message = format!("`{name}` has no schema, so it is taken to be any string");
        reader.notes.warn(span, message, "give it a `schema`");
        of_type("string", span)
    });
    let is_required = is_required || location == Location::Path;
    let example = examples::beside(node, schemas).or_else(|| examples::beside(&holder, schemas));
    Some(Parameter { name, location, schema, is_required, encoding, example, span })
}

/// Makes the path's parameters the same as its placeholders.
fn fit_to_path(route: &Route, parameters: &mut Vec<Parameter>, notes: &mut Notes) {
    let names: Vec<&str> = placeholders(&route.path)
        .map(|name| match parameters.iter().any(|parameter| parameter.name == name) {
            true => name,
            false => without_greed(name),
        })
        .collect();
    parameters.retain(|Parameter { name, location, span, .. }| {
        let is_stray = *location == Location::Path && !names.contains(&name.as_str());
        if is_stray {
            let message = format!("`{}` has no `{{{name}}}`, so this is not tested", route.path);
            notes.warn(*span, message, "check its name");
        }
        !is_stray
    });
    let (location, span) = (Location::Path, route.span);
    for name in names {
        if !parameters.iter().any(|found| found.location == location && found.name == name) {
            let message = format!("`{{{name}}}` is not declared, so it is taken to be any string");
            notes.warn(span, message, "add it to `parameters`");
            let (name, schema, encoding) =
                (name.into(), of_type("string", span), location.encoding());
            parameters.push(Parameter {
                name,
                location,
                schema,
                is_required: true,
                encoding,
                example: None,
                span,
            });
        }
    }
}
