//! An error that stops nothing, and is told as a note.

use casewise::Error;
use casewise::error::wording::first_words;

/// An error's messages and hints, as the lines of a note.
pub(crate) fn error_text(cause: &Error) -> String {
    let parts = cause.diagnostics().iter().flat_map(|each| [each.message(), each.hint()]);
    let lines = parts.flat_map(str::lines).map(|line| first_words(line, 1000));
    lines.collect::<Vec<_>>().join("\n")
}
