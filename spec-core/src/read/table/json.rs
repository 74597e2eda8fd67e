//! Reads cases from JSON: Casewise's own, a list of objects, or PICT's.

use std::collections::{BTreeSet, HashSet};

use super::cell::Content;
use super::conventions::{Conventions, Shown};
use super::header::{Heading, Headings, Remark};
use super::ids::hash_in;
use super::items::{FORMS, each_case};
use super::pins::{Given, Pinner, RawRow};
use crate::error::{Notes, Span};
use crate::expr::ColumnId;
use crate::model::{Model, Pick};
use crate::read::node::Entry;
use crate::read::rows::{Remarks, Visit};
use crate::read::{Data, Node};

/// The unknown keys that are remembered, so as to warn of each once.
const MOST_UNKNOWN: usize = 1_000;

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

/// Visits each row. Gives the place of the first text that is part of none, such as a comment.
pub(super) fn read(text: &str, model: &Model, notes: &mut Notes, visit: Visit) -> Option<Span> {
    let (headings, pinner) = (Headings::new(model), Pinner::new(model, true));
    let is_suite =
        headings.of_name("cases") == Heading::Unknown || text.contains(r#""formatVersion""#);
    let (named, conventions) = survey(text, is_suite, model, &headings, &pinner);
    let mut unknown = HashSet::new();
    each_case(text, is_suite, notes, &mut |case, notes| {
        let mut reader = Reader { model, headings: &headings, notes, unknown: &mut unknown };
        let Some((mut row, remarks)) = reader.row(case) else { return };
        // A key that only some objects have is like a heading with some empty cells.
        let given = ids(&row);
        let lacking = named.difference(&given).filter(|&&id| model.may_be_absent(id));
        let top_level = lacking.filter(|&&id| model.column(id).parent.is_none());
        row.given.extend(top_level.map(|&id| (id, case.span, Given::Typed(Content::Absent))));
        if let Some(pins) = pinner.pin(row, conventions, notes) {
            visit(case.span, pins, remarks);
        }
    })
}

/// The columns that any case names, and the conventions of PICT's strings.
fn survey(
    text: &str,
    is_suite: bool,
    model: &Model,
    headings: &Headings,
    pinner: &Pinner,
) -> (BTreeSet<ColumnId>, Conventions) {
    let (mut named, mut shown, mut unknown) = (BTreeSet::new(), Shown::default(), HashSet::new());
    each_case(text, is_suite, &mut Notes::default(), &mut |case, notes| {
        let mut reader = Reader { model, headings, notes, unknown: &mut unknown };
        for (id, _, given) in reader.row(case).into_iter().flat_map(|(row, _)| row.given) {
            named.insert(id);
            if let Given::Text(text) = given {
                pinner.observe(id, &text, &mut shown);
            }
        }
    });
    (named, shown.conventions())
}

/// Whether the text is a suite with just Casewise's own cases, whatever the spec was at the time.
#[cfg(feature = "_output")]
pub(super) fn has_only_own_rows(text: &str) -> bool {
    let (mut notes, mut is_own) = (Notes::default(), text.contains(r#""formatVersion""#));
    let aside = each_case(text, true, &mut notes, &mut |case, _| {
        let is_known = |entry: &Entry| is_frame(&entry.key) || Remark::named(&entry.key).is_some();
        is_own &= has_own_id(case) && case.entries().iter().all(is_known);
    });
    is_own && aside.is_none() && notes.is_empty()
}

/// Whether the key of a case that Casewise wrote is one of those that are no remark.
fn is_frame(key: &str) -> bool {
    matches!(key, "inputs" | "operation")
}

fn has_own_id(case: &Node) -> bool {
    let hash = case.get("id").and_then(|id| hash_in(id.as_str()?));
    let inputs = hash.and(case.get("inputs")).and_then(|inputs| inputs.to_value().ok());
    inputs.is_some_and(|inputs| hash == Some(&inputs.identity()))
}

fn ids(row: &RawRow) -> BTreeSet<ColumnId> {
    row.given.iter().map(|(id, ..)| *id).collect()
}

struct Reader<'a> {
    model: &'a Model,
    headings: &'a Headings<'a>,
    notes: &'a mut Notes,
    /// The keys that have been warned of.
    unknown: &'a mut HashSet<String>,
}

impl Reader<'_> {
    fn row(&mut self, case: &Node) -> Option<(RawRow, Remarks)> {
        let mut row = RawRow { span: case.span, given: Vec::new() };
        let mut remarks = Remarks::default();
        match (&case.data, self.own_inputs(case)) {
            (_, Some(inputs)) => {
                self.add_entries(inputs, "", &mut row);
                self.add_absent(&mut self.model.top_level(), &mut row);
                for entry in case.entries().iter().filter(|entry| !is_frame(&entry.key)) {
                    match Remark::named(&entry.key) {
                        Some(remark) => self.add_remark(remark, entry, &mut remarks),
                        None => self.warn_of_unknown(&entry.key, entry.key_span),
                    }
                }
                remarks.is_own = has_own_id(case);
            }
            (Data::Object(entries), _) => {
                self.add_entries(case, "", &mut row);
                for entry in entries {
                    if let Heading::Own(remark) = self.headings.of_name(&entry.key) {
                        self.add_remark(remark, entry, &mut remarks);
                    }
                }
            }
            (Data::Array(pairs), _) => pairs.iter().for_each(|pair| self.add_pair(pair, &mut row)),
            _ => return self.notes.keep(Err(case.mismatch("a case", FORMS))),
        }
        let mut seen = BTreeSet::new();
        for (id, span, _) in row.given.iter().filter(|(id, ..)| !seen.insert(*id)) {
            self.notes.push(self.headings.repeated(Heading::Column(*id), *span));
        }
        Some((row, remarks))
    }

    fn add_remark(&mut self, remark: Remark, entry: &Entry, remarks: &mut Remarks) {
        let value = entry.value.to_value();
        self.notes.keep(value.and_then(|value| remarks.set(remark, value, entry.value.span)));
    }

    /// The inputs of a case that Casewise wrote.
    fn own_inputs<'n>(&self, case: &'n Node) -> Option<&'n Node> {
        let is_own = self.headings.of_name("inputs") == Heading::Unknown
            || ["id", "valid", "reason"].iter().all(|key| case.get(key).is_some());
        case.get("inputs").filter(|inputs| is_own && matches!(inputs.data, Data::Object(_)))
    }

    fn add_entries(&mut self, object: &Node, prefix: &str, row: &mut RawRow) {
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

    fn add_absent(&self, columns: &mut dyn Iterator<Item = ColumnId>, row: &mut RawRow) {
        let given = ids(row);
        let lacking = columns.filter(|id| !given.contains(id));
        row.given.extend(lacking.map(|id| (id, row.span, Given::Typed(Content::Absent))));
    }

    /// Adds PICT's `{"key": "OS", "value": "Linux"}`.
    fn add_pair(&mut self, pair: &Node, row: &mut RawRow) {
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
            Heading::Unknown => self.warn_of_unknown(name, span),
            Heading::Own(_) => {}
        }
        None
    }

    fn warn_of_unknown(&mut self, name: &str, span: Span) {
        if self.unknown.len() < MOST_UNKNOWN && self.unknown.insert(name.to_owned()) {
            self.notes.push(self.headings.unknown(name, span));
        }
    }
}
