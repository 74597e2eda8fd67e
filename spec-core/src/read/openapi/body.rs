//! Reads an operation's request body.

use itertools::Itertools;

use crate::error::{Note, Notes};
use crate::model::{Encoding, Location, Media};
use crate::read::schema::Schemas;
use crate::read::{Node, Reader};

/// The column that holds the request's body.
pub(super) const BODY: &str = "body";

pub(super) struct Body {
    pub content_type: String,
    pub media: Media,
    pub schema: Node,
    pub is_required: bool,
    /// For the fields of a form that name a style.
    pub encodings: Vec<(String, Encoding)>,
}

/// Of several media types, JSON is tested.
pub(super) fn read(node: &Node, schemas: &mut Schemas, notes: &mut Notes) -> Option<Body> {
    let node = notes.keep(schemas.follow(node))?;
    let mut reader = Reader { notes };
    let is_required = node.get("required").and_then(|flag| reader.flag(flag)) == Some(true);
    let content = reader.required(&node, "content", "give each media type its schema")?;
    let usable = content.entries().iter().filter_map(|entry| {
        let is_any = matches!(&*entry.key, "*/*" | "application/*" | "application/*+json");
        let content_type = if is_any { "application/json" } else { &entry.key };
        Some((Media::of(content_type)?, content_type, entry))
    });
    let Some((media, content_type, entry)) = usable.min_by_key(|&(media, ..)| media != Media::Json)
    else {
        let types = content.entries().iter().map(|entry| format!("`{}`", entry.key)).join(" or ");
        let types = if types.is_empty() { "no media type".into() } else { types };
        let result = if is_required { "" } else { ", so it is left out" };
        let message = format!("a body of {types} is not supported{result}");
        let hint = "JSON and application/x-www-form-urlencoded are";
        notes.push(Note { is_error: is_required, ..Note::error(content.span, message, hint) });
        return None;
    };
    let fields = entry.value.get("encoding").filter(|_| media == Media::Form);
    let styled = fields.iter().flat_map(|fields| fields.entries());
    let encodings = styled
        .filter(|field| field.value.get("style").or(field.value.get("explode")).is_some())
        .map(|field| (field.key.clone(), reader.encoding(&field.value, Location::Query)))
        .collect();
    let schema = entry.value.get("schema").cloned().unwrap_or_else(|| {
        let message = "this body has no schema, so it is taken to be anything";
        notes.warn(entry.key_span, message, "give it a `schema`");
        Node::object(entry.key_span, [])
    });
    Some(Body { content_type: content_type.into(), media, schema, is_required, encodings })
}
