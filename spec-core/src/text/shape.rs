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
pub(crate) enum TextFault {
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
    pub reason: String,
}

impl Sample {
    pub(super) fn new(text: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { text: text.into(), reason: reason.into() }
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
    pub fn faults(&self, text: &str) -> Vec<TextFault> {
        let (length, (min, max)) = (text.chars().count(), self.lengths());
        let mut faults = Vec::new();
        faults.extend((length < min).then_some(TextFault::TooShort));
        faults.extend((length > max).then_some(TextFault::TooLong));
        for (index, pattern) in self.patterns.iter().enumerate() {
            faults.extend((!pattern.is_match(text)).then_some(TextFault::Pattern(index)));
        }
        faults
            .extend(self.format.filter(|format| !format.accepts(text)).map(|_| TextFault::Format));
        faults
    }

    pub(super) fn lengths(&self) -> (usize, usize) {
        (self.min_length.unwrap_or(0), self.max_length.unwrap_or(UNBOUNDED))
    }
}
