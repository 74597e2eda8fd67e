//! Reads sources. Each format becomes a spec document, and one reader makes that the model.

#[cfg(feature = "schema")]
mod catalog;
mod decode;
mod detect;
mod fence;
#[cfg(feature = "schema")]
mod input_schema;
mod json;
mod node;
#[cfg(feature = "schema")]
mod openapi;
mod pict;
mod reader;
mod reading;
mod rows;
#[cfg(feature = "schema")]
mod schema;
mod spec;
#[cfg(feature = "_output")]
mod surrogates;
#[cfg(feature = "tables")]
mod table;
#[cfg(feature = "schema")]
mod translation;
#[cfg(feature = "schema")]
mod yaml;

#[cfg(feature = "schema")]
pub(crate) use catalog::{Catalog, ReadOptions};
#[cfg(feature = "_output")]
pub use decode::read_text;
pub(crate) use decode::{decode, read_bytes, read_file};
pub(crate) use fence::Fence;
#[cfg(any(feature = "schema", feature = "_output"))]
pub(crate) use fence::is_on_another_share;
#[cfg(feature = "schema")]
pub(crate) use input_schema::read_input_schema;
pub(crate) use json::parse_json;
pub(crate) use node::{Data, Node};
pub use pict::PictSyntax;
pub(crate) use pict::read as read_pict;
pub(crate) use reader::Reader;
pub(crate) use reading::{Reading, read_document};
pub(crate) use rows::{TableRow, TableRows};
#[cfg(feature = "_output")]
pub use surrogates::without_half_surrogates;
#[cfg(feature = "tables")]
pub use table::Table;
#[cfg(feature = "tables")]
pub(crate) use table::{
    ABSENT, Codec, EXACT, Frame, PRESENT, could_run, defuse, escape_markdown, inert, own_heading,
    plain, seal,
};
#[cfg(feature = "_output")]
pub(crate) use table::{Checksum, hash_in, without_checksum};
#[cfg(feature = "schema")]
pub use translation::Translation;

use std::str::FromStr;

use crate::error::{Error, Notes, Source};
use crate::model::Policies;
use crate::value::Value;
use detect::{Language, parse_yaml};

pub(crate) enum Content {
    One(Box<Reading>),
    #[cfg(feature = "schema")]
    Several(Box<Catalog>),
}

/// Reads a source that has only one spec in it.
pub(crate) fn read(source: Source) -> Result<Reading, Error> {
    match read_content(source, Fence::default())? {
        Content::One(reading) => Ok(*reading),
        #[cfg(feature = "schema")]
        Content::Several(catalog) => catalog.read(catalog.find(None)?, ReadOptions::default()),
    }
}

#[cfg_attr(not(feature = "schema"), expect(unused_variables, reason = "no references"))]
pub(crate) fn read_content(source: Source, fence: Fence) -> Result<Content, Error> {
    let one = |reading| Content::One(Box::new(reading));
    let mut notes = Notes::default();
    let tree = match detect::detect(&source, &mut notes) {
        Some(Language::Json) => parse_json(&source.text, &mut notes),
        Some(Language::Yaml) => parse_yaml(&source.text, &mut notes),
        Some(Language::Pict) => return pict::read(source, PictSyntax::default(), notes).map(one),
        None => None,
    };
    let reading = match tree {
        Some(root) if let Some((message, hint)) = detect::other_kind(&root) => {
            notes.error(Default::default(), message, hint);
            Err(notes.into_error(&source))
        }
        #[cfg(feature = "schema")]
        Some(root) if catalog::is_catalog(&root) => {
            return Ok(Content::Several(Catalog::new(source, root, fence, notes)?.into()));
        }
        #[cfg(feature = "schema")]
        Some(document) if schema::is_schema(&document) => {
            schema::read(source, &document, fence, notes)
        }
        Some(document) => read_document(source, Policies::default(), document, notes),
        None => Err(notes.into_error(&source)),
    };
    reading.map(one)
}

impl FromStr for Value {
    type Err = Error;

    /// Reads JSON, and keeps its numbers exact. Any float may stand alone as Rust prints it: `-0`
    /// is -0.0, and `NaN`, `inf` and `-inf` give the strings for them.
    fn from_str(text: &str) -> Result<Value, Error> {
        if let Some(float) = crate::value::NonFinite::parse(text) {
            return Ok(float.to_value());
        }
        if text == "-0" {
            return Ok(Value::Number(crate::value::Number::NEGATIVE_ZERO));
        }
        let (source, mut notes) = (Source::nameless(text), Notes::default());
        let value = parse_json(&source.text, &mut notes).and_then(|it| notes.keep(it.to_value()));
        value.filter(|_| !notes.has_errors()).ok_or_else(|| notes.into_error(&source))
    }
}
