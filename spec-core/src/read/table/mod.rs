//! Reads tables of cases, as people and programs save them.

mod ambiguity;
mod cell;
mod checksum;
mod conventions;
mod dates;
mod decode;
mod delimited;
mod formula;
mod header;
mod ids;
mod items;
mod json;
mod limits;
mod markdown;
mod numbers;
mod pins;
mod record;
mod remarks;
mod tabular;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use cell::{ABSENT, Codec, EXACT, PRESENT, plain};
pub(crate) use checksum::{Checksum, Frame, seal};
pub(crate) use formula::{could_run, defuse, inert};
pub(crate) use header::own_heading;
pub(crate) use markdown::escape as escape_markdown;
#[cfg(feature = "_output")]
pub(crate) use {checksum::without_checksum, ids::hash_in};

use super::read_bytes;
use super::rows::{Remarks, TableRow, TableRows};
use crate::error::{Error, Notes, Source, Span};
use crate::model::{Example, Model};
use crate::value::Value;
use decode::{MAX_TABLE_BYTES, decode_table};

/// What a table holds beside its rows.
pub(crate) struct Extras {
    /// The warnings from reading.
    pub notes: Notes,
    /// The first text that is part of no case, such as a title or a comment.
    pub aside: Option<Span>,
}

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

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// Matches the table to the model's columns, one row at a time, and keeps none.
    pub(crate) fn read(
        &self,
        model: &Model,
        mut visit: impl FnMut(TableRow),
    ) -> Result<Extras, Error> {
        let text = &*self.source.text;
        let is_intact = Checksum::of(text).is_some_and(|checksum| checksum.is_intact);
        let (mut line, mut counted) = (1, 0);
        let mut visit = |span: Span, pins, mut remarks: Remarks| {
            line += text[counted..span.start].matches('\n').count();
            counted = span.start;
            remarks.is_example =
                remarks.reason.as_ref().is_some_and(|it| it.starts_with(Example::REASON));
            if is_intact {
                // No one has touched it, so only its worked examples are not the spec's own words.
                (remarks.is_own, remarks.reason, remarks.known) = (true, None, None);
                if !remarks.is_example {
                    (remarks.returns, remarks.error) = (None, None);
                }
            }
            visit(TableRow { span, line, pins, remarks });
        };
        let mut notes = Notes::default();
        let read = if json::is_json(text) { json::read } else { tabular::read };
        let aside = read(text, model, &mut notes, &mut visit);
        if notes.has_errors() {
            return Err(notes.into_error(&self.source));
        }
        Ok(Extras { notes, aside })
    }

    /// The rows that a suite is to keep. A whole row that stands there again is the same case.
    pub(crate) fn rows(&self, model: &Model) -> Result<TableRows, Error> {
        let (mut rows, mut seen, mut kept) = (Vec::new(), HashSet::new(), limits::Kept::default());
        let mut refusal = None;
        let Extras { notes, .. } = self.read(model, |row| {
            let written = self.source.slice(row.span);
            let is_settled = |id| row.pins.contains_key(&id) || model.column(id).formula.is_some();
            if refusal.is_some() || (model.ids().all(is_settled) && !seen.insert(written)) {
                return;
            }
            let values = row.pins.values().filter_map(|pick| pick.cell());
            let nested: usize = values.chain(&row.remarks.returns).map(Value::count_nested).sum();
            refusal = kept.add(written, model.columns.len() + nested, row.span).err();
            rows.push(row);
        })?;
        match refusal {
            Some(note) => Err(note.into_error(&self.source)),
            None => Ok(TableRows { source: Source::clone(&self.source), rows, notes }),
        }
    }

    /// Whether Casewise wrote each row, and there is nothing else. Ids vouch for inputs alone.
    #[cfg(feature = "_output")]
    pub(crate) fn has_only_own_rows(&self, model: &Model) -> bool {
        let text = &self.source.text;
        if json::is_json(text) {
            json::has_only_own_rows(text)
        } else {
            tabular::has_only_own_rows(text, model)
        }
    }
}

impl FromStr for Table {
    type Err = Error;

    fn from_str(text: &str) -> Result<Table, Error> {
        Table::from_str(text)
    }
}
