//! Reads a table with a header: finds the header, and with it the separator.
//!
//! The spec says what the header holds, so the separator is the one at which it falls into the
//! columns' names. The look of the rows cannot tell: `1,5;2,25` has more commas than semicolons.

use std::cmp::Reverse;

use itertools::Itertools;

use super::conventions::{Conventions, Shown};
use super::header::{Heading, Headings, Remark};
use super::ids::IdCheck;
use super::pins::{Given, Pinner, RawRow};
use super::record::{Cell, Record};
use super::{delimited, markdown};
use crate::error::{Note, Notes, Span};
use crate::expr::ColumnId;
use crate::model::Model;
use crate::read::rows::{Remarks, Visit};

/// The records that are searched for the header.
const MOST_ABOVE_HEADER: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Markdown,
    Quoted(u8),
    Verbatim,
}

impl Layout {
    fn candidates(text: &str, model: &Model) -> Vec<Layout> {
        let is_bare = model.policies.bare_tables.is_some();
        let declared = delimited::declared_separator(text);
        let separators = declared.map_or(delimited::SEPARATORS.to_vec(), |only| vec![only]);
        let layouts = separators.into_iter().map(|separator| match separator {
            b'\t' if is_bare => Layout::Verbatim,
            _ => Layout::Quoted(separator),
        });
        markdown::has_table(text).then_some(Layout::Markdown).into_iter().chain(layouts).collect()
    }

    /// They end with the first that is too large.
    fn records(self, text: &str) -> impl Iterator<Item = Result<Record, Note>> {
        let records: Box<dyn Iterator<Item = _>> = match self {
            Layout::Markdown => Box::new(markdown::records(text)),
            Layout::Quoted(separator) => Box::new(delimited::quoted(text, separator)),
            Layout::Verbatim => Box::new(delimited::verbatim(text)),
        };
        records.take_while_inclusive(Result::is_ok)
    }
}

struct Header {
    layout: Layout,
    position: usize,
    record: Record,
    headings: Vec<Heading>,
}

/// Visits each row. Gives the place of the first text that is part of none, such as a comment.
pub(super) fn read(text: &str, model: &Model, notes: &mut Notes, visit: Visit) -> Option<Span> {
    let headings = Headings::new(model);
    let Some(header) = Header::find(text, model, &headings) else {
        notes.push(no_header(text, &headings));
        return None;
    };
    header.check(&headings, notes);
    let pinner = Pinner::new(model, header.layout == Layout::Verbatim);
    let conventions = header.conventions(text, &pinner);
    let mut id_check = IdCheck::new(model, header.inputs());
    let mut aside = header.text_around(text, model);
    for record in header.rows(text) {
        let Some(Record { span, cells }) = notes.keep(record) else { break };
        if notes.keep(check_quotes(text, span)).is_none() {
            continue;
        }
        if header.is_filler(&cells, &pinner) {
            let is_comment = cells.first().is_some_and(|cell| cell.text.starts_with('#'));
            aside = aside.or(is_comment.then_some(span));
            continue;
        }
        if notes.keep(header.check_width(&cells)).is_none() {
            continue;
        }
        aside = aside.or_else(|| header.cell_without_heading(&cells));
        let mut remarks = header.remarks(&cells, model, conventions, notes);
        remarks.is_own =
            remarks.id.as_ref().is_some_and(|id| id_check.matches(id, &cells, conventions));
        if let Some(pins) = pinner.pin(header.row(span, cells), conventions, notes) {
            visit(span, pins, remarks);
        }
    }
    aside
}

/// Whether the text has just Casewise's own columns and rows, whatever the spec was at the time.
#[cfg(feature = "_output")]
pub(super) fn has_only_own_rows(text: &str, model: &Model) -> bool {
    let layouts = [Layout::Markdown, Layout::Quoted(b','), Layout::Quoted(b'\t')];
    layouts.into_iter().any(|layout| {
        let mut records = layout.records(text);
        let Some(Ok(Record { cells: header, .. })) = records.next() else { return false };
        let remarks = header.iter().map(|cell| Remark::named(&cell.text)).collect_vec();
        let reason = remarks.iter().rposition(|remark| *remark == Some(Remark::Reason));
        let Some(reason) = reason else { return false };
        let mut id_check = IdCheck::new(model, header[..reason].iter().enumerate().skip(2));
        let mut is_own = |cells: &[Cell]| {
            cells.len() == header.len()
                && id_check.matches(&cells[0].text, cells, Conventions::default())
        };
        remarks.starts_with(&[Some(Remark::Id), Some(Remark::Valid)])
            && remarks[reason..].iter().all(Option::is_some)
            && (layout != Layout::Markdown || markdown::prose(text, None).is_none())
            && records.all(|record| record.is_ok_and(|record| is_own(&record.cells)))
    })
}

fn no_header(text: &str, headings: &Headings) -> Note {
    let Some((start, line)) = delimited::lines(text).find(|(_, line)| !line.trim().is_empty())
    else {
        return Note::error(Span::default(), "this table is empty", "check the path")
            .into_warning();
    };
    let span = Span::from(start..start + line.len());
    super::limits::check_row(line, span).err().unwrap_or_else(|| {
        let message = "no line of this table names a column of the spec";
        Note::error(span, message, format!("add a header: {}", headings.suggest("")))
    })
}

fn check_quotes(text: &str, row: Span) -> Result<(), Note> {
    let written = &text[row.start..row.end];
    if written.contains('\n') && written.matches('"').count() % 2 == 1 {
        let hint = r#"close it; a quote inside a quoted cell is written twice: "5"" disk""#;
        return Err(Note::error(row, "a quote in this row is never closed", hint));
    }
    Ok(())
}

impl Header {
    /// The first record, in any layout, that names the most columns.
    fn find(text: &str, model: &Model, headings: &Headings) -> Option<Header> {
        let candidates = Layout::candidates(text, model).into_iter().flat_map(|layout| {
            let records = layout.records(text).flatten().take(MOST_ABOVE_HEADER);
            records.enumerate().map(move |(position, record)| {
                let of = |cell: &Cell| headings.of_cell(&cell.text, layout == Layout::Verbatim);
                Header { layout, position, headings: record.cells.iter().map(of).collect(), record }
            })
        });
        candidates.filter(|header| header.columns().next().is_some()).min_by_key(|header| {
            let own = header.headings.iter().filter(|it| matches!(it, Heading::Own(_))).count();
            (Reverse((header.columns().unique().count(), own)), header.record.span.start)
        })
    }

    fn rows(&self, text: &str) -> impl Iterator<Item = Result<Record, Note>> {
        self.layout.records(text).skip(self.position + 1)
    }

    /// The headings of the inputs, with their positions. Casewise writes its inputs before
    /// `reason`, so an unknown column there may be one that the spec has lost.
    fn inputs(&self) -> impl Iterator<Item = (usize, &Cell)> {
        let reason = self.headings.iter().position(|it| *it == Heading::Own(Remark::Reason));
        self.record.cells.iter().enumerate().filter(move |&(at, _)| match self.headings[at] {
            Heading::Column(_) => true,
            Heading::Unknown => reason.is_some_and(|reason| at < reason),
            Heading::Own(_) => false,
        })
    }

    /// The first text above the header, or around a Markdown table.
    fn text_around(&self, text: &str, model: &Model) -> Option<Span> {
        let mut above = self.layout.records(text).flatten().take(self.position);
        let title = above.find(|record| {
            let is_declaration =
                delimited::declared_separator(&text[record.span.start..]).is_some();
            !is_declaration && !record.cells.iter().all(Cell::is_blank)
        });
        let prose =
            (self.layout == Layout::Markdown).then(|| markdown::prose(text, Some(&model.name)));
        title.map(|record| record.span).or(prose.flatten())
    }

    fn conventions(&self, text: &str, pinner: &Pinner) -> Conventions {
        let mut shown = Shown::default();
        for record in self.rows(text).flatten() {
            for (heading, cell) in self.headings.iter().zip(&record.cells) {
                match *heading {
                    Heading::Column(id) => pinner.observe(id, &cell.text, &mut shown),
                    Heading::Own(Remark::Returns) => shown.note_result(cell.text.trim()),
                    _ => {}
                }
            }
        }
        shown.conventions()
    }

    fn columns(&self) -> impl Iterator<Item = ColumnId> {
        self.headings.iter().filter_map(|heading| match heading {
            Heading::Column(id) => Some(*id),
            _ => None,
        })
    }

    fn check(&self, headings: &Headings, notes: &mut Notes) {
        let mut seen = std::collections::HashSet::new();
        for (&heading, cell) in self.headings.iter().zip(&self.record.cells) {
            match heading {
                Heading::Unknown if !cell.is_blank() => {
                    notes.push(headings.unknown(cell.text.trim(), cell.span));
                }
                Heading::Column(_) | Heading::Own(Remark::Returns | Remark::Error)
                    if !seen.insert(heading) =>
                {
                    notes.push(headings.repeated(heading, cell.span));
                }
                _ => {}
            }
        }
    }

    fn check_width(&self, cells: &[Cell]) -> Result<(), Note> {
        let (found, wanted) = (cells.len(), self.headings.len());
        let Some(extra) = cells.iter().skip(wanted).find(|cell| !cell.is_blank()) else {
            return Ok(());
        };
        let message = format!("this row has {found} cells, and the header has {wanted}");
        Err(Note::error(
            extra.span,
            message,
            "put a cell that holds the separator in double quotes",
        ))
    }

    fn cell_without_heading(&self, cells: &[Cell]) -> Option<Span> {
        let mut pairs = self.record.cells.iter().zip(cells);
        pairs.find(|(heading, cell)| heading.is_blank() && !cell.is_blank()).map(|it| it.1.span)
    }

    fn remarks(
        &self,
        cells: &[Cell],
        model: &Model,
        conventions: Conventions,
        notes: &mut Notes,
    ) -> Remarks {
        let mut remarks = Remarks::default();
        for (heading, cell) in self.headings.iter().zip(cells) {
            if let Heading::Own(remark) = *heading {
                notes.keep(remarks.set_text(remark, (&cell.text, cell.span), model, conventions));
            }
        }
        remarks
    }

    fn row(&self, span: Span, cells: Vec<Cell>) -> RawRow {
        // Some programs leave out the empty cells at the end of a row.
        let cells =
            cells.into_iter().chain(std::iter::repeat_with(|| Cell { span, text: "".into() }));
        let given = self.headings.iter().zip(cells).filter_map(|(heading, cell)| match *heading {
            Heading::Column(id) => Some((id, cell.span, Given::Text(cell.text))),
            _ => None,
        });
        RawRow { span, given: given.collect() }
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
