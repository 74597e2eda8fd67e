//! One value as the text of one cell, and back.
//!
//! A cell is read in the light of its column, so `1` is a number in one and a string in another.
//! The writer tries the plainest spelling first and keeps the first that reads back the same.

use std::borrow::Cow;

use itertools::Itertools;

use super::ambiguity::Ambiguity;
use super::conventions::Conventions;
use super::dates;
use super::formula::{defuse, is_inert};
use super::numbers;
use crate::error::Notes;
use crate::expr::{ColumnId, Precision, Type};
use crate::model::{BareTables, Field, Form, Model};
use crate::read::parse_json;
use crate::value::{NonFinite, Number, Scale, Value};

pub(crate) const ABSENT: &str = "(absent)";
/// An object whose fields are in their own cells.
pub(crate) const PRESENT: &str = "(present)";
/// Starts a value that is to be taken as JSON, whatever its column expects.
pub(crate) const EXACT: &str = "json:";

/// What a table says about one column of one case.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Content {
    Blank,
    Absent,
    Present,
    Value(Value),
}

pub(crate) struct Codec<'a> {
    field: &'a Field,
    ty: Type,
    may_be_absent: bool,
    negative_prefix: char,
    ignores_case: bool,
    /// Quotes are plain text, as in PICT's own tables.
    pub(super) is_verbatim: bool,
}

impl<'a> Codec<'a> {
    pub fn new(model: &'a Model, id: ColumnId) -> Codec<'a> {
        let BareTables { negative_prefix, ignores_case } = model
            .policies
            .bare_tables
            .unwrap_or(BareTables { negative_prefix: '~', ignores_case: false });
        let column = model.column(id);
        Codec {
            field: &column.field,
            ty: column.ty,
            may_be_absent: model.may_be_absent(id),
            negative_prefix,
            ignores_case,
            is_verbatim: false,
        }
    }

    /// The text for a value, or for its absence. It is one line, and no spreadsheet formula.
    pub fn write(&self, cell: Option<&Value>) -> String {
        let Some(value) = cell else {
            return if self.blank() == Content::Absent { String::new() } else { ABSENT.into() };
        };
        let reads_back = |text: &str| {
            let content = match self.read(text, Conventions::default()) {
                Ok(Content::Blank) => Ok(self.blank()),
                content => content,
            };
            matches!(content, Ok(Content::Value(read)) if read == *value)
        };
        let plain = plain(value);
        if is_inert(&plain) && reads_back(&plain) {
            return plain.into_owned();
        }
        let json = defuse(&value.to_string());
        if reads_back(&json) { json } else { format!("{EXACT}{json}") }
    }

    /// What an empty cell stands for. Where that is still [`Content::Blank`], the column is open.
    pub(super) fn blank(&self) -> Content {
        let empty = Value::text("");
        let shape = match &self.field.form {
            Form::Text(shape) => Some(shape),
            _ => None,
        };
        let is_valid = self.field.valid.contains(self.field.unaliased(&empty));
        if !is_valid && self.may_be_absent {
            Content::Absent
        } else if self.is_listed(&empty) || shape.is_some() {
            Content::Value(empty)
        } else if self.field.optional.is_some() {
            Content::Absent
        } else {
            Content::Blank
        }
    }

    pub(super) fn read(
        &self,
        written: &str,
        conventions: Conventions,
    ) -> Result<Content, Ambiguity> {
        let text = written.trim();
        if (self.is_verbatim || text.len() < written.len()) && self.is_listed(&Value::text(written))
        {
            return Ok(Content::Value(Value::text(written)));
        }
        Ok(match text {
            "" => Content::Blank,
            ABSENT => Content::Absent,
            PRESENT if matches!(self.field.form, Form::Object(_)) => Content::Present,
            _ => Content::Value(match text.strip_prefix(EXACT).and_then(literal) {
                Some(value) => value,
                None => self.value(text, conventions)?,
            }),
        })
    }

    fn value(&self, text: &str, conventions: Conventions) -> Result<Value, Ambiguity> {
        let value = self.unmarked(text, conventions)?;
        let marked = text.strip_prefix(self.negative_prefix).filter(|_| !self.is_listed(&value));
        let Some(rest) = marked else { return Ok(value) };
        let bare = self.unmarked(rest.trim_start(), conventions)?;
        let is_point = self.ty.scale().is_some_and(|scale| scale.point(&bare).is_some());
        let is_point = is_point || (self.ty.scale() == Some(Scale::Number) && bare.is_extreme());
        Ok(if is_point || self.is_listed(&bare) { bare } else { value })
    }

    fn unmarked(&self, text: &str, conventions: Conventions) -> Result<Value, Ambiguity> {
        if let Some(listed) = self.listed(text) {
            return Ok(listed);
        }
        let literal = literal(text);
        if let Some(quoted @ Value::String(_)) = literal {
            return Ok(quoted);
        }
        let typed = match self.scale() {
            Some(Scale::Number) => self.number(text, conventions)?,
            Some(scale) => dates::read(text, scale, conventions.day_order)?,
            None => None,
        };
        let is_null = text.eq_ignore_ascii_case("null") && self.field.nullable.is_some();
        let found = typed.or_else(|| self.respelt(text)).or(is_null.then_some(Value::Null));
        let found = found.or(literal.filter(|_| self.ty != Type::Text));
        Ok(found.unwrap_or_else(|| Value::text(text)))
    }

    fn number(&self, text: &str, conventions: Conventions) -> Result<Option<Value>, Ambiguity> {
        let is_whole = self.ty == Type::Number(Precision::Integer);
        let Some(number) = numbers::read(text, conventions.decimal_mark, is_whole)? else {
            return Ok(NonFinite::parse(text).map(NonFinite::to_value));
        };
        // A spreadsheet shows a small loss as -0.00, so a zero has a sign only where one is tested.
        let value = Value::Number(number);
        let is_tested = self.is_listed(&value) || self.field.examples.contains(&value);
        let keeps_sign = is_tested || (text == "-0.0" && !is_whole && !self.field.is_category());
        Ok(Some(if keeps_sign { value } else { value.with_plain_zeros() }))
    }

    /// The listed value that the text spells exactly.
    pub(super) fn listed(&self, text: &str) -> Option<Value> {
        let spellings = literal(text).into_iter().chain([Value::text(text)]);
        spellings.into_iter().find(|value| self.is_listed(value))
    }

    /// The one listed value that a spreadsheet would have saved as this text.
    fn respelt(&self, text: &str) -> Option<Value> {
        if !matches!(self.field.form, Form::Listed) {
            return None;
        }
        let number = numbers::read(text, None, false).ok().flatten();
        let word = text.to_lowercase();
        let word = match word.as_str() {
            "yes" | "1" if self.ty == Type::Bool => "true",
            "no" | "0" if self.ty == Type::Bool => "false",
            word => word,
        };
        let is_caseless = self.ignores_case || matches!(word, "true" | "false");
        let fits = |value: &&Value| {
            let spelling = plain(value);
            spelling.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) == Some(text)
                || (is_caseless && spelling.to_lowercase() == word)
                || (number.is_some() && Number::parse(&spelling) == number)
        };
        let aliases = self.field.aliases.iter().flat_map(|names| names.iter().skip(1));
        let listed = self.field.valid.iter().chain(&self.field.invalid).chain(aliases);
        listed.filter(fits).exactly_one().ok().cloned()
    }

    /// The line that the column's values lie on. Listed ISO dates have one without a `type`.
    pub(super) fn scale(&self) -> Option<Scale> {
        self.ty.scale().or_else(|| {
            let first =
                self.field.valid.first().filter(|_| matches!(self.field.form, Form::Listed));
            Some(Scale::of_text(first?.as_str()?)?.0)
        })
    }

    pub(super) fn is_listed(&self, value: &Value) -> bool {
        let value = self.field.unaliased(value);
        self.field.valid.contains(value) || self.field.invalid.contains(value)
    }
}

/// A string as it is, and anything else as JSON.
pub(crate) fn plain(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| value.to_string().into(), Cow::from)
}

/// The value, if the text is JSON.
pub(super) fn literal(text: &str) -> Option<Value> {
    match text {
        "null" => Some(Value::Null),
        "true" | "false" => Some(Value::Bool(text == "true")),
        _ if text.starts_with(['"', '[', '{']) && text.ends_with(['"', ']', '}']) => {
            parse_json(text, &mut Notes::default())?.to_value().ok()
        }
        // Another spelling, such as `1.0` or `007`, may well be a listed string.
        _ => Number::parse(text).map(Value::Number).filter(|number| number.to_string() == text),
    }
}
