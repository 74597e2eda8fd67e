//! Matches headings to columns, and names the headings that Casewise adds.

use std::collections::HashMap;

use super::cell::literal;
use crate::error::{Note, Span, suggest};
use crate::expr::ColumnId;
use crate::spec::Model;
use crate::value::Value;

const OWN: [&str; 6] = ["id", "valid", "reason", "returns", "error", "known"];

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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    Column(ColumnId),
    /// One that Casewise writes beside the inputs.
    Own,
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

    /// What a heading of a grid stands for. It may be a JSON string.
    pub fn of_cell(&self, text: &str, is_verbatim: bool) -> Heading {
        let text = text.trim();
        match literal(text) {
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
            None if OWN.contains(&name.trim_start_matches("case")) => Heading::Own,
            _ => Heading::Unknown,
        }
    }

    pub fn unknown(&self, name: &str, span: Span) -> Note {
        let message = format!("the spec has no column `{name}`, so it is ignored");
        Note::error(span, message, self.suggest(name)).into_warning()
    }

    pub fn repeated(&self, id: ColumnId, span: Span) -> Note {
        let message = format!("the column `{}` is given twice", self.model.column(id).path);
        Note::error(span, message, "remove or rename one")
    }

    pub fn suggest(&self, name: &str) -> String {
        suggest(name, self.model.columns.iter().map(|column| column.path.as_str()))
    }
}
