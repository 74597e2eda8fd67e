//! Cuts CSV and its kin into records.

use super::grid::{Cell, Record};
use crate::error::Span;

/// In the order of preference, where the header reads as well with several.
pub(super) const SEPARATORS: [u8; 4] = *b"\t,;|";

/// The separator that Excel's first line `sep=;` declares.
pub(super) fn declared_separator(text: &str) -> Option<u8> {
    match text.lines().next()?.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator] => Some(*separator),
        _ => None,
    }
}

/// Records whose cells may be quoted, as in RFC 4180.
pub(super) fn quoted(text: &str, separator: u8) -> impl Iterator<Item = Record> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut fields = csv::StringRecord::new();
    std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        // Text in memory that is cut at ASCII characters cannot fail to be read.
        reader.read_record(&mut fields).ok().filter(|&has_record| has_record)?;
        let written = text.get(start..reader.position().byte() as usize)?;
        let start = start + written.len() - written.trim_start_matches(['\r', '\n']).len();
        let written = written.trim_matches(['\r', '\n']);
        Some(locate(written, start, fields.iter().map(unpadded)))
    })
}

/// The reader takes quotes for text where a space comes before them, as in `"a", "b"`.
fn unpadded(field: &str) -> &str {
    let padded = field.strip_prefix(' ').map(str::trim);
    padded.and_then(|text| text.strip_prefix('"')?.strip_suffix('"')).unwrap_or(field)
}

/// Lines cut at tabs, with quotes as plain text, as PICT writes them.
pub(super) fn verbatim(text: &str) -> impl Iterator<Item = Record> {
    lines(text).map(|(start, line)| locate(line, start, line.split('\t')))
}

/// Each line with its offset.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    text.split_inclusive('\n').map(move |line| {
        end += line.len();
        (end - line.len(), line.trim_end_matches(['\r', '\n']))
    })
}

/// Gives each cell its place. From the first with escapes on, that is the whole record.
pub(super) fn locate(
    written: &str,
    start: usize,
    cells: impl Iterator<Item = impl Into<String>>,
) -> Record {
    let span = Span::from(start..start + written.len());
    let mut next = Some(0);
    let cells = cells.map(|text| {
        let text: String = text.into();
        let content = text.trim();
        let at = next.and_then(|from| Some(from + written[from..].find(content)?));
        next = at.map(|at| at + content.len());
        let span = at.map_or(span, |at| Span::from(start + at..start + at + content.len()));
        Cell { span, text }
    });
    Record { span, cells: cells.collect() }
}
