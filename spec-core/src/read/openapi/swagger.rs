//! Writes an operation of Swagger 2 as OpenAPI 3 would.
//!
//! There, a parameter has its schema's keywords beside its name, the body is a parameter, and so
//! is each field of a form.

use indexmap::IndexMap;

use super::facets::object_schema;
use super::parameters::is_in;
use crate::error::{Notes, Span};
use crate::model::{Encoding, Media, Style};
use crate::read::{Data, Node, Reader};
use crate::value::Value;

/// The keys of a parameter that are not its schema's.
const OWN_KEYS: [&str; 5] = ["name", "in", "required", "allowEmptyValue", "collectionFormat"];

/// The parameters and the request body. `consumes` are the body's media types.
pub(super) fn upgrade(
    declared: Vec<Node>,
    consumes: &[String],
    notes: &mut Notes,
) -> (Vec<Node>, Option<Node>) {
    let reader = &mut Reader { notes };
    let (mut parameters, mut fields, mut body) = (Vec::new(), Vec::new(), None);
    for node in declared {
        if is_in(&node, "body") {
            body = Some(whole_body(&node, consumes));
        } else if is_in(&node, "formData") {
            fields.push(parameter(node, reader));
        } else {
            parameters.push(parameter(node, reader));
        }
    }
    if let (Some(_), Some(field)) = (&body, fields.first()) {
        let message = "an operation cannot have both a `body` parameter and `formData`";
        reader.notes.error(field.span, message, "keep one of them");
    }
    (parameters, body.or_else(|| form(&fields, consumes, reader)))
}

fn parameter(mut node: Node, reader: &mut Reader) -> Node {
    let encoding = encoding(&node, reader);
    if node.get("type").is_some() {
        let keywords = node.entries().iter().filter(|entry| !OWN_KEYS.contains(&&*entry.key));
        let schema = Node { span: node.span, data: Data::Object(keywords.cloned().collect()) };
        node.set("schema", schema);
    }
    for (key, value) in encoding.map_or(Value::Null, Encoding::to_value).entries() {
        node.set(key, Node::of(value, node.span));
    }
    node
}

/// How an array is written. Unlike in OpenAPI 3, the default joins its items with commas.
fn encoding(parameter: &Node, reader: &mut Reader) -> Option<Encoding> {
    (parameter.get("type")?.as_str() == Some("array")).then_some(())?;
    let format = match parameter.get("collectionFormat") {
        Some(node) => reader.word(node, &["csv", "ssv", "tsv", "pipes", "multi"])?,
        None => "csv",
    };
    let style = match format {
        "ssv" => Style::SpaceDelimited,
        "tsv" => Style::TabDelimited,
        "pipes" => Style::PipeDelimited,
        _ if is_in(parameter, "path") || is_in(parameter, "header") => return None,
        _ => Style::Form,
    };
    Some(Encoding { style, explodes: format == "multi" })
}

fn whole_body(parameter: &Node, consumes: &[String]) -> Node {
    let span = parameter.span;
    let media = Node::object(span, parameter.get("schema").map(|it| ("schema", it.clone())));
    let types = consumes.iter().map(String::as_str);
    let types = types.chain(consumes.is_empty().then_some("application/json"));
    let content = Node::object(span, types.map(|name| (name, media.clone())));
    request_body(span, content, is_required(parameter))
}

/// An operation's own field takes the place of its path's.
fn form(fields: &[Node], consumes: &[String], reader: &mut Reader) -> Option<Node> {
    let span = fields.first()?.span;
    let mut named = IndexMap::new();
    for field in fields {
        let name = reader.required(field, "name", "a parameter has `name`, `in` and `type`");
        named.extend(name.and_then(|name| reader.name(name)).map(|name| (name, field)));
    }
    let properties = named.iter().map(|(&name, &field)| {
        let schema = field.get("schema").cloned().unwrap_or_else(|| Node::object(span, []));
        (name, schema, is_required(field))
    });
    let schema = object_schema(span, properties.collect());
    let encoding = Node::object(span, named.iter().map(|(&name, &field)| (name, field.clone())));
    let media = Node::object(span, [("schema", schema), ("encoding", encoding)]);

    let takes = |media| consumes.iter().any(|name| Media::of(name) == Some(media));
    let is_multipart =
        fields.iter().any(is_file) || (takes(Media::Multipart) && !takes(Media::Form));
    let content_type = if is_multipart { Media::MULTIPART } else { Media::FORM };
    let content = Node::object(span, [(content_type, media)]);
    Some(request_body(span, content, named.into_values().any(is_required)))
}

fn is_file(field: &Node) -> bool {
    field.get("items").unwrap_or(field).get("format").and_then(Node::as_str) == Some("binary")
}

fn is_required(parameter: &Node) -> bool {
    parameter.get("required").is_some_and(Node::is_true)
}

fn request_body(span: Span, content: Node, is_required: bool) -> Node {
    let required = Node::of(&Value::Bool(is_required), span);
    Node::object(span, [("content", content), ("required", required)])
}
