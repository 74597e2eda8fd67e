//! Reads tables of cases, as people and programs save them.

mod cell;
mod delimited;
mod grid;
mod header;
mod json;
mod markdown;
mod moments;
mod numbers;
mod pins;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use cell::{ABSENT, Codec, PRESENT, inert, plain};
pub(crate) use header::own_heading;
pub(crate) use markdown::escape as escape_markdown;

use super::decode::{MAX_TABLE_BYTES, decode_table, read_bytes};
use super::rows::{Claims, Rows};
use crate::error::{Error, Notes, Source};
use crate::spec::Model;

/// Cases that already exist: CSV, TSV, JSON or Markdown, told from the content.
///
/// Its header and cells get their meaning from a spec, so mistakes in them show when it meets one.
#[derive(Debug, Clone)]
pub struct Table {
    source: Arc<Source>,
}

impl Table {
    /// Reads a file in any usual encoding.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Table, Error> {
        let path = path.as_ref();
        let bytes = read_bytes(path, MAX_TABLE_BYTES as u64 + 1)?;
        Ok(Table { source: decode_table(&bytes, Some(path.display().to_string()))?.into() })
    }

    /// Reads bytes in any usual encoding.
    pub fn from_bytes(bytes: &[u8]) -> Result<Table, Error> {
        Ok(Table { source: decode_table(bytes, None)?.into() })
    }

    /// Reads a text.
    #[allow(clippy::should_implement_trait, reason = "it does, and this saves the import")]
    pub fn from_str(text: &str) -> Result<Table, Error> {
        Table::from_bytes(text.as_bytes())
    }

    /// Matches the table to the model's columns.
    pub(crate) fn rows(&self, model: &Model) -> Result<Rows, Error> {
        let text = &self.source.text;
        let mut notes = Notes::default();
        let mut claims = Claims::new();
        let rows = if json::is_json(text) {
            json::rows(text, model, &mut claims, &mut notes)
        } else {
            grid::rows(text, model, &mut claims, &mut notes)
        };
        if notes.has_errors() {
            return Err(notes.into_error(&self.source));
        }
        Ok(Rows { source: Source::clone(&self.source), rows, claims, notes })
    }

    /// Whether a file's text has more in it than cases of this model, as Casewise writes them.
    #[cfg(feature = "_output")]
    pub(crate) fn holds_more(text: &str, model: &Model) -> bool {
        if json::is_json(text) {
            text.contains('"') && !text.contains(r#""formatVersion""#)
        } else {
            grid::holds_more(text, model)
        }
    }
}

impl FromStr for Table {
    type Err = Error;

    fn from_str(text: &str) -> Result<Table, Error> {
        Table::from_str(text)
    }
}
