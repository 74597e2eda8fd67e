//! The limits on a string, and the ways to break them.

use super::regex::UNBOUNDED;
use super::{Pattern, TextFormat};

/// No longer string is generated, so a limit above this is left untested.
pub(crate) const MAX_TESTED_LENGTH: usize = 1_048_576;

/// Leaves room for the first match beyond the highest limit that is tested.
pub(super) const MAX_BUILT_LENGTH: usize = MAX_TESTED_LENGTH + 1024;

/// What a valid string looks like. Lengths count code points.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Shape {
    pub min_length: Option<usize>,
    pub max_length: Option<usize>,
    pub patterns: Vec<Pattern>,
    pub format: Option<TextFormat>,
}

/// A limit that a string breaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flaw {
    TooShort,
    TooLong,
    /// It does not match the pattern with this index.
    Pattern(usize),
    Format,
}

/// A string to test, and why.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Sample {
    pub text: String,
    /// The reason, as the rest of a sentence whose subject is the string.
    pub note: String,
}

impl Sample {
    pub(super) fn new(text: impl Into<String>, note: impl Into<String>) -> Self {
        Self { text: text.into(), note: note.into() }
    }
}

/// The result of a search for a string.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Found {
    Text(String),
    /// It is proved that there is none.
    Impossible,
    Unknown,
}

impl Found {
    pub(super) fn text(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text),
            Self::Impossible | Self::Unknown => None,
        }
    }
}

impl Shape {
    /// Everything wrong with the text; empty if it is valid.
    pub fn flaws(&self, text: &str) -> Vec<Flaw> {
        let (length, (min, max)) = (text.chars().count(), self.lengths());
        let mut flaws = Vec::new();
        flaws.extend((length < min).then_some(Flaw::TooShort));
        flaws.extend((length > max).then_some(Flaw::TooLong));
        for (index, pattern) in self.patterns.iter().enumerate() {
            flaws.extend((!pattern.is_match(text)).then_some(Flaw::Pattern(index)));
        }
        flaws.extend(self.format.filter(|format| !format.accepts(text)).map(|_| Flaw::Format));
        flaws
    }

    pub(super) fn lengths(&self) -> (usize, usize) {
        (self.min_length.unwrap_or(0), self.max_length.unwrap_or(UNBOUNDED))
    }
}
