//! Mistakes and warnings as they are shown.

use std::fmt;

use super::Span;

/// One mistake or warning.
#[derive(Debug, Clone)]
pub struct Diagnostic {
    pub(super) is_error: bool,
    pub(super) message: String,
    pub(super) hint: String,
    pub(super) file: Option<String>,
    pub(crate) is_lossless: bool,
    pub(super) place: Option<(usize, usize)>,
    pub(crate) span: Option<Span>,
    pub(super) rendered: String,
}

impl Diagnostic {
    /// Whether this is a mistake, rather than a warning.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it. It is empty where there is nothing to do.
    pub fn hint(&self) -> &str {
        &self.hint
    }

    /// The file that it is in, where the text came from one.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Its line and its column in characters, both counted from 1, where it has a place.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.place
    }
}

/// Shows the message, the line that it is about, and the hint.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

/// Everything that is wrong with an input. Its `Display` shows each mistake in its place.
#[derive(Clone)]
pub struct Error {
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn of(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Error {
        Error { diagnostics: diagnostics.into_iter().collect() }
    }

    /// The mistakes, and any warnings found beside them, in the order of the source.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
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
