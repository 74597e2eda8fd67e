//! Text from a page, a model or a server, made fit for a message.

use casewise::Error;

/// The text as one short line, which cannot move a terminal's cursor.
pub(crate) fn excerpt(text: &str, limit: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

/// An error's messages and hints, as the lines of a note.
pub(crate) fn error_text(cause: &Error) -> String {
    let parts = cause.diagnostics().iter().flat_map(|each| [each.message(), each.hint()]);
    let lines = parts.flat_map(str::lines).map(|line| excerpt(line, 1000));
    lines.collect::<Vec<_>>().join("\n")
}
