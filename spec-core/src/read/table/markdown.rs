//! The rows of a Markdown table, and the escapes that keep its cells plain text.

use super::delimited::{lines, locate};
use super::grid::Record;

/// Whether the text has the line of dashes that stands under a table's header.
pub(super) fn has_table(text: &str) -> bool {
    text.lines().any(is_rule)
}

fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: \t".contains(c))
}

/// The header and the rows of each table. What stands around them is left out.
pub(super) fn records(text: &str) -> impl Iterator<Item = Record> {
    let mut lines = lines(text).peekable();
    let mut is_inside = false;
    std::iter::from_fn(move || {
        loop {
            let (start, line) = lines.next()?;
            is_inside = line.contains('|')
                && (is_inside || lines.next_if(|(_, next)| is_rule(next)).is_some());
            if is_inside {
                return Some(locate(line, start, cells(line).into_iter()));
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
