//! Mistakes and warnings as they are collected.

use itertools::Itertools;

use super::{Diagnostic, Error, Note, Source, Span, alike};

/// More than this helps nobody, and costs a pass over the source each.
const MOST_SHOWN: usize = 100;

/// Past this many errors, or warnings, they are only counted. Each row of a table may have one.
const MOST_KEPT: usize = 10_000;

/// Collects notes, so that one run shows every mistake.
#[derive(Debug, Clone, Default)]
pub(crate) struct Notes {
    notes: Vec<Note>,
    error_count: usize,
    warning_count: usize,
}

impl Notes {
    pub fn push(&mut self, note: Note) {
        let count = if note.is_error { &mut self.error_count } else { &mut self.warning_count };
        *count += 1;
        if *count <= MOST_KEPT {
            self.notes.push(note);
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.push(Note::error(span, message, hint));
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.push(Note::error(span, message, hint).into_warning());
    }

    /// Whether there are at most `limit` items, whose places are given. If not, it notes an error
    /// at the first extra one. `tell` words their count, as in "there are 7 columns".
    pub fn check_count(
        &mut self,
        mut places: impl ExactSizeIterator<Item = Span>,
        limit: usize,
        tell: fn(usize) -> String,
        hint: &str,
    ) -> bool {
        let count = places.len();
        if let Some(first_extra) = places.nth(limit) {
            self.error(first_extra, format!("{}, and the limit is {limit}", tell(count)), hint);
        }
        count <= limit
    }

    /// Whether this many warnings with one hint would be shown as one.
    pub fn would_merge(count: usize) -> bool {
        count > alike::MOST_ALIKE
    }

    /// Keeps the note of a failure, and goes on.
    pub fn keep<T>(&mut self, result: Result<T, Note>) -> Option<T> {
        result.map_err(|note| self.push(note)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.notes.is_empty()
    }

    pub fn has_errors(&self) -> bool {
        self.error_count > 0
    }

    pub fn error_count(&self) -> usize {
        self.error_count
    }

    /// The warnings, or everything if there is an error among them.
    pub fn finish(self, source: &Source) -> Result<Vec<Diagnostic>, Error> {
        if self.has_errors() {
            return Err(self.into_error(source));
        }
        Ok(self.locate(source))
    }

    pub fn into_error(self, source: &Source) -> Error {
        Error { diagnostics: self.locate(source) }
    }

    fn locate(self, source: &Source) -> Vec<Diagnostic> {
        let only_counted = self.error_count + self.warning_count - self.notes.len();
        let mut notes = alike::merge(self.notes.into_iter().unique().collect(), source);
        notes.sort_by_key(|note| !note.is_error);
        let rest = notes.split_off(notes.len().min(MOST_SHOWN));
        notes.sort_by_key(|note| (note.span.is_none(), note.span));
        if let Some(first) = rest.first() {
            notes.push(Note {
                is_error: first.is_error,
                ..Note::unplaced(format!("{} more are not shown", rest.len() + only_counted), "")
            });
        }
        notes.into_iter().map(|note| note.locate(source)).collect()
    }
}

impl Extend<Note> for Notes {
    fn extend<I: IntoIterator<Item = Note>>(&mut self, notes: I) {
        notes.into_iter().for_each(|note| self.push(note));
    }
}

impl IntoIterator for Notes {
    type Item = Note;
    type IntoIter = std::vec::IntoIter<Note>;

    fn into_iter(self) -> Self::IntoIter {
        self.notes.into_iter()
    }
}
