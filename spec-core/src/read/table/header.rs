//! Matches headings to columns, and names the headings that Casewise adds.

use std::collections::HashMap;

use super::cell::{EXACT, literal};
use crate::error::{Note, Span, suggest};
use crate::expr::ColumnId;
use crate::model::Model;
use crate::value::Value;

/// A column that Casewise writes beside the inputs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Remark {
    Id,
    Valid,
    Reason,
    Returns,
    Error,
    Known,
}

impl Remark {
    /// The one with this name, whatever the spec's columns are. It may start with `case_`.
    pub fn named(name: &str) -> Option<Remark> {
        Some(match loose(name).trim_start_matches("case") {
            "id" => Remark::Id,
            "valid" => Remark::Valid,
            "reason" => Remark::Reason,
            "returns" => Remark::Returns,
            "error" => Remark::Error,
            "known" => Remark::Known,
            _ => return None,
        })
    }
}

/// The heading of one of Casewise's own columns, prefixed until it is unlike any of the spec's.
pub(crate) fn own_heading(name: &str, model: &Model) -> String {
    let mut heading = name.to_owned();
    while model.columns.iter().any(|column| loose(&column.path) == loose(&heading)) {
        heading.insert_str(0, "case_");
    }
    heading
}

/// A name without its letter case, spaces and punctuation.
fn loose(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Heading {
    Column(ColumnId),
    Own(Remark),
    Unknown,
}

pub(super) struct Headings<'a> {
    model: &'a Model,
    exact: HashMap<&'a str, ColumnId>,
    /// `None` where several columns are alike.
    loose: HashMap<String, Option<ColumnId>>,
}

impl<'a> Headings<'a> {
    pub fn new(model: &'a Model) -> Headings<'a> {
        let mut headings = Headings { model, exact: HashMap::new(), loose: HashMap::new() };
        for (id, column) in model.ids().zip(&model.columns) {
            headings.exact.insert(&column.path, id);
            headings
                .loose
                .entry(loose(&column.path))
                .and_modify(|id| *id = None)
                .or_insert(Some(id));
        }
        headings.loose.remove("");
        headings
    }

    /// What a heading of a table stands for. It may be a JSON string.
    pub fn of_cell(&self, text: &str, is_verbatim: bool) -> Heading {
        let text = text.trim();
        match literal(text.strip_prefix(EXACT).unwrap_or(text)) {
            Some(Value::String(name)) if !(is_verbatim && self.exact.contains_key(text)) => {
                self.of_name(&name)
            }
            _ => self.of_name(text),
        }
    }

    pub fn of_name(&self, name: &str) -> Heading {
        if let Some(&id) = self.exact.get(name) {
            return Heading::Column(id);
        }
        let name = loose(name);
        match self.loose.get(&name) {
            Some(&Some(id)) => Heading::Column(id),
            Some(None) => Heading::Unknown,
            None => Remark::named(&name).map_or(Heading::Unknown, Heading::Own),
        }
    }

    pub fn unknown(&self, name: &str, span: Span) -> Note {
        let message = format!("the spec has no column `{name}`, so it is ignored");
        let results = own_heading("returns", self.model);
        let hint = format!("{}; expected results go under `{results}`", self.suggest(name));
        Note::error(span, message, hint).into_warning()
    }

    pub fn repeated(&self, heading: Heading, span: Span) -> Note {
        let message = match heading {
            Heading::Column(id) => {
                format!("the column `{}` is given twice", self.model.column(id).path)
            }
            _ => "this column is given twice".into(),
        };
        Note::error(span, message, "remove or rename one")
    }

    pub fn suggest(&self, name: &str) -> String {
        suggest(name, self.model.columns.iter().map(|column| column.path.as_str()))
    }
}
