//! Mistakes and warnings, each with its place and a hint.

mod alike;
mod diagnostic;
mod note;
mod notes;
mod source;
mod suggest;
pub mod wording;

use std::ops::Range;
use std::path::Path;

pub use diagnostic::{Diagnostic, Error};
pub(crate) use note::Note;
pub use note::SourceNote;
pub(crate) use notes::Notes;
pub(crate) use source::{Source, Span};
pub(crate) use suggest::nearest;
pub use suggest::suggest;

/// A mistake that has no place in a file.
pub fn error(message: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::plain(message, hint)
}

/// A mistake in these bytes of a file's text, shown with its line.
pub fn error_at(file: &Path, text: &str, bytes: Range<usize>, message: &str, hint: &str) -> Error {
    errors_at(file, text, [SourceNote::new(bytes, message, hint)])
}

/// The same for several mistakes.
pub fn errors_at(file: &Path, text: &str, mistakes: impl IntoIterator<Item = SourceNote>) -> Error {
    let mut notes = Notes::default();
    notes.extend(mistakes.into_iter().map(SourceNote::into_note));
    notes.into_error(&Source { name: Some(file.display().to_string()), text: text.into() })
}
