//! A text that a user wrote, and places in it.

use std::ops::Range;
use std::sync::Arc;

/// A range of bytes in a [`Source`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span::from(self.start.min(last.start)..self.end.max(last.end))
    }
}

impl From<Range<usize>> for Span {
    fn from(Range { start, end }: Range<usize>) -> Span {
        Span { start, end }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Source {
    /// How messages name it: its path, if it has one.
    pub name: Option<String>,
    /// Shared by the specs of a document's operations.
    pub text: Arc<str>,
}

impl Source {
    pub fn nameless(text: &str) -> Source {
        Source { name: None, text: text.trim_start_matches('\u{feff}').into() }
    }

    /// The line that the span starts on, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.start..span.end).unwrap_or_default()
    }
}
