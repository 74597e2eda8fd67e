//! The rows of a Markdown table, and the escapes that keep its cells plain text.

use std::iter::Peekable;

use super::delimited::{lines, locate};
use super::record::Record;
use crate::error::{Note, Span};

/// Whether the text has the line of dashes that stands under a table's header.
pub(super) fn has_table(text: &str) -> bool {
    text.lines().any(is_rule)
}

fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: \t".contains(c))
}

/// The first line that is neither a row, nor one that Casewise writes around its table.
pub(super) fn prose(text: &str, title: Option<&str>) -> Option<Span> {
    let is_title = |line: &str| match (line.strip_prefix("# "), title) {
        (Some(found), Some(title)) => found == escape(title),
        (found, _) => found.is_some(),
    };
    let is_coverage = |line: &str| {
        line.contains(" combinations covered at strength ") && line.ends_with(" valid.")
    };
    let mut is_inside = false;
    let mut lines = lines(text).peekable();
    while let Some((start, line)) = lines.next() {
        is_inside = is_row(line, is_inside, &mut lines);
        let is_own = (start == 0 && is_title(line))
            || is_coverage(line)
            || line.starts_with("<!-- Casewise checksum ");
        if !is_inside && !is_own && !line.trim().is_empty() {
            return Some(Span::from(start..start + line.len()));
        }
    }
    None
}

/// Whether the line is a header or a row. The rule under a header is taken from `rest`.
fn is_row<'t>(
    line: &str,
    follows_row: bool,
    rest: &mut Peekable<impl Iterator<Item = (usize, &'t str)>>,
) -> bool {
    line.contains('|') && (follows_row || rest.next_if(|(_, next)| is_rule(next)).is_some())
}

/// The header and the rows of each table. What stands around them is left out.
pub(super) fn records(text: &str) -> impl Iterator<Item = Result<Record, Note>> {
    let mut lines = lines(text).peekable();
    let mut is_inside = false;
    std::iter::from_fn(move || {
        loop {
            let (start, line) = lines.next()?;
            is_inside = is_row(line, is_inside, &mut lines);
            if is_inside {
                return Some(locate(line, start, || cells(line)));
            }
        }
    })
}

fn cells(line: &str) -> Vec<String> {
    let line = line.trim();
    let mut characters = line.strip_prefix('|').unwrap_or(line).chars().peekable();
    let (mut cells, mut cell) = (Vec::new(), String::new());
    while let Some(character) = characters.next() {
        match character {
            '|' => cells.push(std::mem::take(&mut cell)),
            '\\' => cell.push(characters.next_if(char::is_ascii_punctuation).unwrap_or('\\')),
            _ => cell.push(character),
        }
    }
    cells.extend((!cell.is_empty()).then_some(cell));
    cells.iter().map(|cell| cell.trim().to_owned()).collect()
}

/// One line of text, with a backslash before whatever could be markup.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let is_inside_word = || {
            text[..at].ends_with(char::is_alphanumeric)
                && text[at + 1..].starts_with(char::is_alphanumeric)
        };
        if "\\|`*<[&~$".contains(character) || (character == '_' && !is_inside_word()) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
