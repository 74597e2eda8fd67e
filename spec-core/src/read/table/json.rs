//! Reads cases from JSON: Casewise's own, a list of objects, or PICT's.

use std::collections::{BTreeSet, HashSet};

use super::cell::Content;
use super::header::{Heading, Headings};
use super::pins::{Given, Pinner, Row};
use crate::error::{Notes, Span};
use crate::expr::ColumnId;
use crate::read::rows::Claims;
use crate::read::{Data, Node, parse_json};
use crate::spec::{Model, Pick, Pins};

const FORMS: &str = r#"write [{"age": 18}, …], or give the output of `-f json`"#;

/// Whether the text starts as JSON cases do, and not as a title or heading in brackets.
pub(super) fn is_json(text: &str) -> bool {
    let mut starts = text.chars().filter(|c| !c.is_whitespace());
    matches!(
        (starts.next(), starts.next()),
        (Some('['), Some('{' | '[' | ']' | '/') | None)
            | (Some('{'), Some('"' | '\'' | '}' | '/') | None)
            | (Some('/'), Some('/' | '*'))
    )
}

pub(super) fn rows(
    text: &str,
    model: &Model,
    claims: &mut Claims,
    notes: &mut Notes,
) -> Vec<(Span, Pins)> {
    let headings = Headings::new(model);
    let cases = cases(text, &headings, notes);
    if headings.of_name("valid") == Heading::Own {
        claims.extend(
            cases.iter().filter_map(|case| {
                Some((case.span, case.get("valid")?.to_value().ok()?.as_bool()?))
            }),
        );
    }
    let mut reader = Reader { model, headings, notes, unknown: HashSet::new() };
    let mut rows: Vec<Row> = cases.iter().filter_map(|case| reader.row(case)).collect();
    // A key that only some objects have is like a heading with some empty cells.
    let named: BTreeSet<ColumnId> = rows.iter().flat_map(ids).collect();
    for row in &mut rows {
        let given = ids(row);
        let lacking = named.difference(&given).filter(|&&id| model.may_be_absent(id));
        let top_level = lacking.filter(|&&id| model.column(id).parent.is_none());
        row.given.extend(top_level.map(|&id| (id, row.span, Given::Typed(Content::Absent))));
    }
    Pinner::new(model, true).pin(rows, notes)
}

fn ids(row: &Row) -> BTreeSet<ColumnId> {
    row.given.iter().map(|(id, ..)| *id).collect()
}

fn cases(text: &str, headings: &Headings, notes: &mut Notes) -> Vec<Node> {
    let Some(root) = parse_json(text, notes) else { return Vec::new() };
    let is_suite =
        root.get("formatVersion").is_some() || headings.of_name("cases") == Heading::Unknown;
    match root.data {
        Data::Array(cases) => cases,
        Data::Object(mut entries) => match entries.iter().position(|entry| entry.key == "cases") {
            Some(at) if is_suite => match entries.swap_remove(at).value {
                Node { data: Data::Array(cases), .. } => cases,
                other => notes.keep(Err(other.mismatch("a list", FORMS))).unwrap_or_default(),
            },
            _ => vec![Node { span: root.span, data: Data::Object(entries) }],
        },
        _ => notes.keep(Err(root.mismatch("a list", FORMS))).unwrap_or_default(),
    }
}

struct Reader<'a> {
    model: &'a Model,
    headings: Headings<'a>,
    notes: &'a mut Notes,
    /// The keys that have been warned of.
    unknown: HashSet<String>,
}

impl Reader<'_> {
    fn row(&mut self, case: &Node) -> Option<Row> {
        let mut row = Row { span: case.span, given: Vec::new() };
        match (&case.data, self.own_inputs(case)) {
            (_, Some(inputs)) => {
                self.add_entries(inputs, "", &mut row);
                self.add_absent(&mut self.model.top_level(), &mut row);
            }
            (Data::Object(_), _) => self.add_entries(case, "", &mut row),
            (Data::Array(pairs), _) => pairs.iter().for_each(|pair| self.add_pair(pair, &mut row)),
            _ => return self.notes.keep(Err(case.mismatch("a case", FORMS))),
        }
        let mut seen = BTreeSet::new();
        for (id, span, _) in row.given.iter().filter(|(id, ..)| !seen.insert(*id)) {
            self.notes.push(self.headings.repeated(*id, *span));
        }
        Some(row)
    }

    /// The inputs of a case that Casewise wrote.
    fn own_inputs<'n>(&self, case: &'n Node) -> Option<&'n Node> {
        let is_own = self.headings.of_name("inputs") == Heading::Unknown
            || ["id", "valid", "reason"].iter().all(|key| case.get(key).is_some());
        case.get("inputs").filter(|inputs| is_own && matches!(inputs.data, Data::Object(_)))
    }

    fn add_entries(&mut self, object: &Node, prefix: &str, row: &mut Row) {
        for entry in object.entries() {
            let Some(id) = self.column(&format!("{prefix}{}", entry.key), entry.key_span) else {
                continue;
            };
            let Some(value) = self.notes.keep(entry.value.to_value()) else { continue };
            let column = self.model.column(id);
            let mut content = Content::Present;
            if column.field.pick(Some(&value)) == Pick::Opened {
                self.add_entries(&entry.value, &format!("{}.", column.path), row);
                self.add_absent(&mut column.children.iter().copied(), row);
            } else {
                content = Content::Value(value);
            }
            row.given.push((id, entry.value.span, Given::Typed(content)));
        }
    }

    fn add_absent(&self, columns: &mut dyn Iterator<Item = ColumnId>, row: &mut Row) {
        let given = ids(row);
        let lacking = columns.filter(|id| !given.contains(id));
        row.given.extend(lacking.map(|id| (id, row.span, Given::Typed(Content::Absent))));
    }

    /// Adds PICT's `{"key": "OS", "value": "Linux"}`.
    fn add_pair(&mut self, pair: &Node, row: &mut Row) {
        let text = |key| pair.get(key).and_then(|node| Some((node.as_str()?, node.span)));
        let (Some((key, key_span)), Some((value, span))) = (text("key"), text("value")) else {
            return self.notes.push(pair.mismatch(r#"{"key": "…", "value": "…"}"#, FORMS));
        };
        if let Some(id) = self.column(key, key_span) {
            row.given.push((id, span, Given::Text(value.to_owned())));
        }
    }

    fn column(&mut self, name: &str, span: Span) -> Option<ColumnId> {
        match self.headings.of_name(name) {
            Heading::Column(id) => return Some(id),
            Heading::Unknown if self.unknown.insert(name.to_owned()) => {
                self.notes.push(self.headings.unknown(name, span));
            }
            _ => {}
        }
        None
    }
}
