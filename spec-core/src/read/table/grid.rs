//! Reads a table with a header: finds the header, and with it the separator.

use std::cmp::Reverse;

use itertools::Itertools;

use super::header::{Heading, Headings};
use super::pins::{Given, Pinner, Row};
use super::{delimited, markdown};
use crate::error::{Notes, Span};
use crate::expr::ColumnId;
use crate::read::rows::Claims;
use crate::spec::{Model, Origin, Pins};

/// The records that are searched for the header.
const MOST_ABOVE_HEADER: usize = 100;

pub(super) struct Record {
    pub span: Span,
    pub cells: Vec<Cell>,
}

pub(super) struct Cell {
    pub span: Span,
    pub text: String,
}

impl Cell {
    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Markdown,
    Quoted(u8),
    Verbatim,
}

impl Layout {
    fn candidates(text: &str, model: &Model) -> Vec<Layout> {
        let is_pict = matches!(model.origin, Origin::Pict { .. });
        let declared = delimited::declared_separator(text);
        let separators = declared.map_or(delimited::SEPARATORS.to_vec(), |only| vec![only]);
        let layouts = separators.into_iter().map(|separator| match separator {
            b'\t' if is_pict => Layout::Verbatim,
            _ => Layout::Quoted(separator),
        });
        markdown::has_table(text).then_some(Layout::Markdown).into_iter().chain(layouts).collect()
    }

    fn records(self, text: &str) -> Box<dyn Iterator<Item = Record> + '_> {
        match self {
            Layout::Markdown => Box::new(markdown::records(text)),
            Layout::Quoted(separator) => Box::new(delimited::quoted(text, separator)),
            Layout::Verbatim => Box::new(delimited::verbatim(text)),
        }
    }
}

struct Header {
    layout: Layout,
    position: usize,
    record: Record,
    headings: Vec<Heading>,
}

pub(super) fn rows(
    text: &str,
    model: &Model,
    claims: &mut Claims,
    notes: &mut Notes,
) -> Vec<(Span, Pins)> {
    let headings = Headings::new(model);
    let Some(header) = Header::find(text, model, &headings) else {
        let first = delimited::lines(text).find(|(_, line)| !line.trim().is_empty());
        match first {
            Some((start, line)) => {
                let span = Span::from(start..start + line.len());
                let message = "no line of this table names a column of the spec";
                notes.error(span, message, format!("add a header: {}", headings.suggest("")));
            }
            None => notes.warn(Span::default(), "this table is empty", "check the path"),
        }
        return Vec::new();
    };
    header.check(&headings, notes);
    let pinner = Pinner::new(model, header.layout == Layout::Verbatim);
    let records = header.layout.records(text).skip(header.position + 1);
    let label = header.own_position("valid");
    let records = records.inspect(|record| {
        let claim =
            label.and_then(|at| record.cells.get(at)?.text.trim().to_lowercase().parse().ok());
        claims.extend(claim.map(|claim: bool| (record.span, claim)));
    });
    let rows = records.filter_map(|record| header.row(record, text, &pinner, notes)).collect();
    pinner.pin(rows, notes)
}

/// Whether the text is something else than a table of cases, or a table with notes of its own.
#[cfg(feature = "_output")]
pub(super) fn holds_more(text: &str, model: &Model) -> bool {
    let Some(header) = Header::find(text, model, &Headings::new(model)) else {
        return text.trim().contains('\n');
    };
    // The inputs of one of Casewise's own tables may be from before the spec changed.
    let inputs = header.own_position("id").and(header.own_position("reason")).unwrap_or(0);
    let mut rest = header.headings.iter().zip(&header.record.cells).skip(inputs);
    rest.any(|(heading, cell)| *heading == Heading::Unknown && !cell.is_blank())
}

impl Header {
    fn own_position(&self, name: &str) -> Option<usize> {
        let mut cells = self.headings.iter().zip(&self.record.cells);
        cells.position(|(heading, cell)| {
            *heading == Heading::Own && cell.text.trim().to_lowercase().ends_with(name)
        })
    }

    /// The first record, in any layout, that names the most columns.
    fn find(text: &str, model: &Model, headings: &Headings) -> Option<Header> {
        let candidates = Layout::candidates(text, model).into_iter().flat_map(|layout| {
            layout.records(text).take(MOST_ABOVE_HEADER).enumerate().map(
                move |(position, record)| {
                    let of = |cell: &Cell| headings.of_cell(&cell.text, layout == Layout::Verbatim);
                    Header {
                        layout,
                        position,
                        headings: record.cells.iter().map(of).collect(),
                        record,
                    }
                },
            )
        });
        candidates.filter(|header| header.columns().next().is_some()).min_by_key(|header| {
            let own = header.headings.iter().filter(|&&heading| heading == Heading::Own).count();
            (Reverse((header.columns().unique().count(), own)), header.record.span.start)
        })
    }

    fn columns(&self) -> impl Iterator<Item = ColumnId> {
        self.headings.iter().filter_map(|heading| match heading {
            Heading::Column(id) => Some(*id),
            _ => None,
        })
    }

    fn check(&self, headings: &Headings, notes: &mut Notes) {
        let mut seen = std::collections::BTreeSet::new();
        for (heading, cell) in self.headings.iter().zip(&self.record.cells) {
            match *heading {
                Heading::Column(id) if !seen.insert(id) => {
                    notes.push(headings.repeated(id, cell.span));
                }
                Heading::Unknown if !cell.is_blank() => {
                    notes.push(headings.unknown(cell.text.trim(), cell.span));
                }
                _ => {}
            }
        }
    }

    /// Gives nothing for a record that is no case.
    fn row(&self, record: Record, text: &str, pinner: &Pinner, notes: &mut Notes) -> Option<Row> {
        let Record { span, cells } = record;
        let written = &text[span.start..span.end];
        if written.contains('\n') && written.matches('"').count() % 2 == 1 {
            let hint = r#"close it; a quote inside a quoted cell is written twice: "5"" disk""#;
            notes.error(span, "a quote in this row is never closed", hint);
            return None;
        }
        if self.is_filler(&cells, pinner) {
            return None;
        }
        if let Some(extra) = cells.iter().skip(self.headings.len()).find(|cell| !cell.is_blank()) {
            let (found, wanted) = (cells.len(), self.headings.len());
            let message = format!("this row has {found} cells, and the header has {wanted}");
            notes.error(
                extra.span,
                message,
                "put a cell that holds the separator in double quotes",
            );
            return None;
        }
        // Some programs leave out the empty cells at the end of a row.
        let cells =
            cells.into_iter().chain(std::iter::repeat_with(|| Cell { span, text: "".into() }));
        let given = self.headings.iter().zip(cells).filter_map(|(heading, cell)| match *heading {
            Heading::Column(id) => Some((id, cell.span, Given::Text(cell.text))),
            _ => None,
        });
        Some(Row { span, given: given.collect() })
    }

    /// Whether the record is empty, a comment, a code fence or the header again, and cannot be a case.
    fn is_filler(&self, cells: &[Cell], pinner: &Pinner) -> bool {
        let is_blank = cells.iter().all(Cell::is_blank);
        let is_comment = cells.iter().skip(1).all(Cell::is_blank)
            && cells.first().is_some_and(|cell| cell.text.starts_with(['#', '`']))
            && self.headings.len() > 1;
        let is_header = cells.iter().map(|c| &c.text).eq(self.record.cells.iter().map(|c| &c.text));
        let is_listed = |(heading, cell): (&Heading, &Cell)| match *heading {
            Heading::Column(id) => pinner.lists(id, &cell.text),
            _ => false,
        };
        // PICT's tables have no column of ids, so a case of empty values is an empty row there.
        let is_case = || {
            (self.layout == Layout::Verbatim || !is_blank)
                && cells.len() == self.headings.len()
                && self.headings.iter().zip(cells).all(is_listed)
        };
        (is_blank || is_comment || is_header) && !is_case()
    }
}
