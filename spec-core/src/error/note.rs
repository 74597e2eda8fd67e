//! A mistake or a warning, and its layout in the source.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Error, Source, Span};

/// The bytes of a line that is still shown, and of a message. To lay out more takes much memory.
const LONGEST: usize = 100_000;

/// A [`Diagnostic`] that has not met its source yet.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Note {
    pub is_error: bool,
    pub span: Option<Span>,
    pub message: String,
    pub hint: String,
    /// A warning about a table, all of which the suite keeps nonetheless.
    pub is_lossless: bool,
}

impl Note {
    pub fn error(span: Span, message: impl Into<String>, hint: impl Into<String>) -> Note {
        Note { span: Some(span), ..Note::unplaced(message, hint) }
    }

    pub fn unplaced(message: impl Into<String>, hint: impl Into<String>) -> Note {
        let (message, hint) = (message.into(), hint.into());
        Note { is_error: true, span: None, message, hint, is_lossless: false }
    }

    /// For a broken invariant, where a panic would be worse.
    pub fn bug(message: impl Into<String>) -> Note {
        Note::unplaced(message, "this is a fault in Casewise: please report it, with the spec")
    }

    pub fn into_warning(self) -> Note {
        Note { is_error: false, ..self }
    }

    /// A warning that does not stand in the way of replacing its table with the suite.
    pub fn into_lossless_warning(self) -> Note {
        Note { is_lossless: true, ..self.into_warning() }
    }

    pub fn into_error(self, source: &Source) -> Error {
        Error { diagnostics: vec![self.locate(source)] }
    }

    pub fn locate(mut self, source: &Source) -> Diagnostic {
        self.message.truncate(self.message.floor_char_boundary(LONGEST));
        let level = if self.is_error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&self.message));
        let mut place = None;
        if let Some(span) = self.span {
            let text = &source.text;
            let start = text.floor_char_boundary(span.start);
            let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
            let line = text[line_start..].lines().next().unwrap_or_default();
            let number = source.line(span);
            // A span of several lines is shown by its first.
            let from = (start - line_start).min(line.len());
            let to = line.ceil_char_boundary(span.end.saturating_sub(line_start).max(from));
            let column = line[..from].chars().count() + 1;
            place = Some((number, column));
            let path = source.name.as_deref().unwrap_or("spec");
            group = if line.len() > LONGEST {
                group.element(Origin::path(path).line(number).char_column(column))
            } else {
                let snippet = Snippet::source(line).line_start(number).path(path);
                group.element(snippet.annotation(AnnotationKind::Primary.span(from..to)))
            };
        }
        if !self.hint.is_empty() {
            group = group.element(Level::HELP.message(&self.hint));
        }
        let rendered = Renderer::plain().term_width(120).render(&[group]);
        Diagnostic {
            is_error: self.is_error,
            file: source.name.clone(),
            message: self.message,
            hint: self.hint,
            is_lossless: self.is_lossless,
            place,
            span: self.span,
            rendered,
        }
    }
}

/// A mistake or a warning about some bytes of a text, as Casewise's other crates make them.
#[derive(Debug, Clone)]
pub struct SourceNote(Note);

impl SourceNote {
    /// Whoever takes it says whether it is a mistake.
    pub fn new(
        bytes: Range<usize>,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> SourceNote {
        SourceNote(Note::error(bytes.into(), message, hint))
    }

    pub(crate) fn into_note(self) -> Note {
        self.0
    }
}

impl Error {
    /// A mistake that has no place in a source.
    pub(crate) fn plain(message: impl Into<String>, hint: impl Into<String>) -> Error {
        Note::unplaced(message, hint).into_error(&Source::nameless(""))
    }
}
