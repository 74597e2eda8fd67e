//! Makes pins of what a table gives for each column.

use itertools::Itertools;

use super::cell::{Codec, Content, literal, plain};
use super::conventions::{Conventions, Shown};
use crate::error::{Note, Notes, Span, suggest};
use crate::expr::ColumnId;
use crate::model::{Form, Model, Pick, Pins};
use crate::value::{Scale, Value};

/// A row before its cells have their meaning.
pub(super) struct RawRow {
    pub span: Span,
    /// A column that is not here is open.
    pub given: Vec<(ColumnId, Span, Given)>,
}

pub(super) enum Given {
    /// A cell, which its column gives a meaning.
    Text(String),
    Typed(Content),
}

pub(super) struct Pinner<'a> {
    model: &'a Model,
    codecs: Vec<Codec<'a>>,
}

impl<'a> Pinner<'a> {
    pub fn new(model: &'a Model, is_verbatim: bool) -> Pinner<'a> {
        let mut codecs: Vec<Codec> = model.ids().map(|id| Codec::new(model, id)).collect();
        codecs.iter_mut().for_each(|codec| codec.is_verbatim = is_verbatim);
        Pinner { model, codecs }
    }

    pub fn lists(&self, id: ColumnId, text: &str) -> bool {
        self.codecs[id.0].listed(text.trim()).is_some()
    }

    /// Notes what a cell shows of the table's conventions.
    pub fn observe(&self, id: ColumnId, text: &str, shown: &mut Shown) {
        let (codec, text) = (&self.codecs[id.0], text.trim());
        let Some(scale) = codec.scale().filter(|_| text.contains(['.', ',', '/', '-'])) else {
            return;
        };
        match codec.listed(text) {
            Some(Value::String(_)) => {}
            _ if scale == Scale::Number => shown.note_number(text),
            _ => shown.note_date(text),
        }
    }

    /// Gives nothing for a row without values.
    pub fn pin(&self, row: RawRow, conventions: Conventions, notes: &mut Notes) -> Option<Pins> {
        let mut contents = vec![None; self.codecs.len()];
        for (id, span, given) in row.given {
            contents[id.0] = notes.keep(self.content(id, span, given, conventions));
        }
        let mut pins = Pins::new();
        for id in self.model.top_level() {
            self.pin_column(id, &mut contents, &mut pins);
        }
        if pins.is_empty() && !notes.has_errors() {
            let hint = "fill in one of its cells, or remove it";
            notes.warn(row.span, "this row has no values, so it is ignored", hint);
        }
        (!pins.is_empty()).then_some(pins)
    }

    fn content(
        &self,
        id: ColumnId,
        span: Span,
        given: Given,
        conventions: Conventions,
    ) -> Result<Content, Note> {
        let (codec, path) = (&self.codecs[id.0], &self.model.column(id).path);
        let read = |text: &str| {
            codec.read(text, conventions).map_err(|ambiguity| {
                let message =
                    format!("`{}` in `{path}` could be {}", text.trim(), ambiguity.readings);
                Note::error(span, message, ambiguity.fix)
            })
        };
        let content = match given {
            Given::Text(text) => read(&text)?,
            Given::Typed(content) => content,
        };
        match content {
            Content::Value(value) if self.has_bare_tables() && !codec.is_listed(&value) => {
                // The value may be in a spreadsheet's quotes, or have the wrong JSON type.
                let text = plain(&value);
                let unquoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
                let unquoted = unquoted.filter(|_| literal(&text).is_none());
                match read(&unquoted.map_or(text.to_string(), |rest| rest.replace("\"\"", "\""))) {
                    Ok(Content::Value(value)) if codec.is_listed(&value) => {
                        Ok(Content::Value(value))
                    }
                    _ => Err(self.unlisted(id, &text, span)),
                }
            }
            content => Ok(content),
        }
    }

    fn has_bare_tables(&self) -> bool {
        self.model.policies.bare_tables.is_some()
    }

    /// As in PICT, the rest of the row still counts.
    fn unlisted(&self, id: ColumnId, text: &str, span: Span) -> Note {
        let column = self.model.column(id);
        let listed =
            column.field.valid.iter().chain(&column.field.invalid).map(plain).collect_vec();
        let path = &column.path;
        let message =
            format!("`{text}` is not one of the values of `{path}`, so the cell is left open");
        Note::error(span, message, suggest(text, listed.iter().map(|text| &**text))).into_warning()
    }

    fn pin_column(&self, id: ColumnId, contents: &mut [Option<Content>], pins: &mut Pins) {
        let column = self.model.column(id);
        let is_object = matches!(column.field.form, Form::Object(_));
        let content = match contents[id.0].take() {
            None | Some(Content::Blank) if self.has_filled_field(id, contents) => Content::Present,
            Some(Content::Blank) => self.codecs[id.0].blank(),
            None if is_object && self.has_only_blank_fields(id, contents) => {
                self.codecs[id.0].blank()
            }
            content => content.unwrap_or(Content::Blank),
        };
        let pick = match content {
            Content::Blank => None,
            Content::Absent => Some(Pick::Absent),
            Content::Present => Some(Pick::Opened),
            Content::Value(value)
                if is_object && column.field.pick(Some(&value)) == Pick::Opened =>
            {
                for &child in &column.children {
                    let field = value.get(&self.model.column(child).field.name).cloned();
                    if matches!(contents[child.0], None | Some(Content::Blank)) {
                        contents[child.0] = Some(field.map_or(Content::Absent, Content::Value));
                    }
                }
                Some(Pick::Opened)
            }
            Content::Value(value) => Some(Pick::Value(value)),
        };
        let pinned_before = pins.len();
        for &child in &column.children {
            if matches!(pick, Some(Pick::Absent | Pick::Value(_))) {
                contents[child.0] = Some(Content::Absent);
            }
            self.pin_column(child, contents, pins);
        }
        let implied = (pins.len() > pinned_before).then_some(Pick::Opened);
        pins.extend(pick.or(implied).map(|pick| (id, pick)));
    }

    fn has_filled_field(&self, id: ColumnId, contents: &[Option<Content>]) -> bool {
        self.model.column(id).children.iter().any(|&child| match contents[child.0] {
            Some(Content::Value(_) | Content::Present) => true,
            _ => self.has_filled_field(child, contents),
        })
    }

    fn has_only_blank_fields(&self, id: ColumnId, contents: &[Option<Content>]) -> bool {
        self.model.column(id).children.iter().all(|&child| match contents[child.0] {
            None if !self.model.column(child).children.is_empty() => {
                self.has_only_blank_fields(child, contents)
            }
            ref content => *content == Some(Content::Blank),
        })
    }
}
