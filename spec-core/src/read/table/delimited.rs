//! Cuts CSV and its kin into records.

use std::io::Read;

use super::limits::{MAX_ROW_BYTES, check_row};
use super::record::{Cell, Record};
use crate::error::{Note, Span};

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
pub(super) fn quoted(text: &str, separator: u8) -> impl Iterator<Item = Result<Record, Note>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes().take(0));
    let mut fields = csv::ByteRecord::new();
    std::iter::from_fn(move || {
        let rest = text.get(reader.position().byte() as usize..)?;
        let start = text.len() - rest.trim_start_matches(['\r', '\n']).len();
        // The reader stops a little after the end of the longest record that is allowed.
        let blank_lines = rest.len() - (text.len() - start);
        reader.get_mut().set_limit((blank_lines + MAX_ROW_BYTES + 8) as u64);
        // Text in memory cannot fail to be read.
        reader.read_byte_record(&mut fields).ok().filter(|&has_record| has_record)?;
        let end = text.floor_char_boundary(reader.position().byte() as usize);
        let written = text.get(start..end)?.trim_end_matches(['\r', '\n']);
        let cells = fields.iter().map(|field| str::from_utf8(field).unwrap_or_default());
        Some(locate(written, start, || cells.map(unpadded)))
    })
}

/// The reader takes quotes for text where a space comes before them, as in `"a", "b"`.
fn unpadded(field: &str) -> &str {
    let padded = field.strip_prefix(' ').map(str::trim);
    padded.and_then(|text| text.strip_prefix('"')?.strip_suffix('"')).unwrap_or(field)
}

/// Lines cut at tabs, with quotes as plain text, as PICT writes them.
pub(super) fn verbatim(text: &str) -> impl Iterator<Item = Result<Record, Note>> {
    lines(text).map(|(start, line)| locate(line, start, || line.split('\t')))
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
///
/// `cut` gives the cells, and is not asked for those of a record that is too large.
pub(super) fn locate<Cells: IntoIterator<Item = impl Into<String>>>(
    written: &str,
    start: usize,
    cut: impl FnOnce() -> Cells,
) -> Result<Record, Note> {
    let span = Span::from(start..start + written.len());
    check_row(written, span)?;
    let mut next = Some(0);
    let cells = cut().into_iter().map(|text| {
        let text: String = text.into();
        let content = text.trim();
        let at = next.and_then(|from| Some(from + written[from..].find(content)?));
        next = at.map(|at| at + content.len());
        let span = at.map_or(span, |at| Span::from(start + at..start + at + content.len()));
        Cell { span, text }
    });
    Ok(Record { span, cells: cells.collect() })
}
