//! Reads an operation's request body.

use itertools::Itertools;

use super::examples;
use super::facets::{Facets, of_type, writable};
use super::files::{self, File};
use crate::error::{Note, Notes, Span};
use crate::model::{Encoding, Location, Media, Part, Style};
use crate::read::schema::Schemas;
use crate::read::{Node, Reader};
use crate::value::Value;

pub(super) struct Body {
    pub content_type: String,
    pub media: Media,
    pub schema: Node,
    pub is_required: bool,
    /// For the fields of a form that name a style.
    pub encodings: Vec<(String, Encoding)>,
    /// For the fields of a multipart form that are files, or name their media type.
    pub parts: Vec<(String, Part)>,
    pub files: Vec<File>,
    pub example: Option<Value>,
}

/// One of the media types of a body, in which it can be sent.
struct Offer {
    media: Media,
    content_type: String,
    span: Span,
    /// What the document says of it: `schema` and `encoding`.
    node: Node,
    facets: Facets,
}

/// Of several media types, the first in the order of [`Media`] is tested.
pub(super) fn read(node: &Node, schemas: &mut Schemas, notes: &mut Notes) -> Option<Body> {
    let node = notes.keep(schemas.follow(node))?;
    let mut reader = Reader { notes };
    let is_required = reader.flag_at(&node, "required") == Some(true);
    let content = reader.required(&node, "content", "give each media type its schema")?;
    let offers = offers(content, schemas, reader.notes);
    let Some(offer) = offers.into_iter().min_by_key(|offer| offer.media) else {
        let hint = "JSON, forms and multipart/form-data are, and any type whose schema is a string";
        notes.push(unsupported("a body", content, is_required, hint));
        return None;
    };
    Some(offer.into_body(is_required, schemas, &mut reader))
}

/// Reads a parameter that is the whole query, which is then written as a form is.
pub(super) fn read_query(node: &Node, schemas: &mut Schemas, notes: &mut Notes) -> Option<Body> {
    let mut reader = Reader { notes };
    let is_required = reader.flag_at(node, "required") == Some(true);
    let content = reader.required(node, "content", "give its media type a schema")?;
    let offers = offers(content, schemas, reader.notes);
    let Some(offer) = offers.into_iter().find(|offer| offer.media == Media::Form) else {
        notes.push(unsupported("a query", content, is_required, &format!("{} is", Media::FORM)));
        return None;
    };
    let fields = offer.facets.properties(schemas);
    let mut query = offer.into_body(is_required, schemas, &mut reader);
    for (name, _) in fields.into_iter().filter(|(_, facets)| facets.has_type("object")) {
        if query.encodings.iter().all(|(styled, _)| *styled != name) {
            query.encodings.push((name, Encoding { style: Style::Json, explodes: false }));
        }
    }
    Some(query)
}

fn unsupported(what: &str, content: &Node, is_required: bool, hint: &str) -> Note {
    let types = content.entries().iter().map(|entry| format!("`{}`", entry.key)).join(" or ");
    let types = if types.is_empty() { "no media type".into() } else { types };
    let result = if is_required { "" } else { ", so it is left out" };
    let message = format!("{what} of {types} is not supported{result}");
    Note { is_error: is_required, ..Note::error(content.span, message, hint) }
}

fn offers(content: &Node, schemas: &mut Schemas, notes: &mut Notes) -> Vec<Offer> {
    let mut offers = Vec::new();
    for entry in content.entries() {
        let Some(node) = notes.keep(schemas.follow(&entry.value)) else { continue };
        let facets = Facets::of(node.get("schema").cloned(), schemas);
        let content_type = match &*entry.key {
            "application/*+json" => "application/json",
            "*/*" | "application/*" if !facets.is_binary() => "application/json",
            range => files::within(range),
        };
        let Some(media) = Media::of(content_type) else { continue };
        // XML from an object, or a stream from its items, would have to be written.
        let is_text =
            facets.is_untyped() || (facets.has_type("string") && !facets.has_type("object"));
        if media != Media::Raw || (is_text && node.get("itemSchema").is_none()) {
            let (content_type, span) = (content_type.to_owned(), entry.key_span);
            offers.push(Offer { media, content_type, span, node, facets });
        }
    }
    offers
}

impl Offer {
    fn into_body(self, is_required: bool, schemas: &mut Schemas, reader: &mut Reader) -> Body {
        let mut body = Body {
            content_type: self.content_type.clone(),
            media: self.media,
            schema: self.schema(reader.notes),
            is_required,
            encodings: Vec::new(),
            parts: Vec::new(),
            files: Vec::new(),
            example: examples::beside(&self.node, schemas),
        };
        if self.media == Media::Multipart {
            self.add_parts(&mut body, schemas);
        }
        if self.media.has_fields() {
            self.add_encodings(&mut body, reader);
        }
        if self.media == Media::Raw && (self.facets.is_binary() || self.facets.is_untyped()) {
            body.files.push(File { field: None, content_type: self.content_type, span: self.span });
        }
        body
    }

    fn schema(&self, notes: &mut Notes) -> Node {
        match (self.node.get("schema"), self.media) {
            (Some(schema), _) if self.facets.is_read_only() => writable(schema.clone()),
            (Some(schema), _) => schema.clone(),
            (None, Media::Raw) => of_type("string", self.span),
            (None, media) => {
                let message = "this body has no schema, so it is taken to be anything";
                notes.warn(self.span, message, "give it a `schema`");
                if media.has_fields() {
                    return of_type("object", self.span);
                }
                Node::object(self.span, [])
            }
        }
    }

    /// A style is for text, so a file has none.
    fn add_encodings(&self, body: &mut Body, reader: &mut Reader) {
        for field in self.node.get("encoding").map_or(&[][..], Node::entries) {
            let is_file = body.files.iter().any(|file| file.field.as_ref() == Some(&field.key));
            if field.value.get("style").or(field.value.get("explode")).is_some() && !is_file {
                let encoding = reader.encoding(&field.value, Location::Query);
                body.encodings.push((field.key.clone(), encoding));
            }
        }
    }

    fn add_parts(&self, body: &mut Body, schemas: &mut Schemas) {
        for (name, facets) in self.facets.properties(schemas) {
            let encoding = self.node.get("encoding").and_then(|fields| fields.get(&name));
            let stated = encoding.and_then(|encoding| encoding.get("contentType")?.as_str());
            let is_untyped = match facets.all("items").next() {
                Some(items) => Facets::of([items.clone()], schemas).is_untyped(),
                None => facets.is_untyped(),
            };
            let facets = facets.with_items(schemas);
            let is_json = stated.and_then(Media::of) == Some(Media::Json);
            // OpenAPI 3.1 gives bytes no type, since JSON has none for them.
            if facets.is_binary() || (is_untyped && !is_json) {
                let own = facets.all("contentMediaType").find_map(Node::as_str);
                let content_type = files::within(stated.or(own).unwrap_or("*/*")).to_owned();
                let filename = Some(files::name_for(&content_type));
                let part = Part { content_type: Some(content_type.clone()), filename };
                body.parts.push((name.clone(), part));
                body.files.push(File { field: Some(name), content_type, span: self.span });
            } else if let Some(stated) = stated {
                let content_type = Some(files::within(stated).to_owned());
                body.parts.push((name, Part { content_type, filename: None }));
            }
        }
    }
}
