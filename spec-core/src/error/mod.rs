//! Mistakes and warnings, each with its place and a hint.

mod diagnostic;
mod source;
mod suggest;
pub mod wording;

use std::fmt;
use std::ops::Range;
use std::path::Path;

pub use diagnostic::Diagnostic;
pub(crate) use diagnostic::{Note, Notes};
pub(crate) use source::{Source, Span};
pub(crate) use suggest::nearest;
pub use suggest::suggest;

/// Everything that is wrong with an input. Its `Display` shows each mistake in its place.
#[derive(Clone)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// The mistakes, and any warnings found beside them, in the order of the source.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// A mistake that has no place in a source.
    pub(crate) fn plain(message: impl Into<String>, hint: impl Into<String>) -> Error {
        Note::unplaced(message, hint).into_error(&Source::nameless(""))
    }
}

/// A mistake that has no place in a file.
pub fn error(message: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::plain(message, hint)
}

/// A mistake in these bytes of a file's text, shown with its line.
pub fn error_at(file: &Path, text: &str, bytes: Range<usize>, message: &str, hint: &str) -> Error {
    let source = Source { name: Some(file.display().to_string()), text: text.into() };
    Note::error(bytes.into(), message, hint).into_error(&source)
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, diagnostic) in self.diagnostics.iter().enumerate() {
            let gap = if at == 0 { "" } else { "\n\n" };
            write!(f, "{gap}{diagnostic}")?;
        }
        Ok(())
    }
}

/// The same text as `Display`, because `unwrap` and `main` print this one.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}
