//! The limits on a string, and what can be asked of them.

use super::query::Query;
use super::regex::UNBOUNDED;
use super::{Pattern, TextFormat, distinct, near_misses, samples};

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

    /// The values to test, valid and invalid, without repeats. The first is the ordinary valid one.
    ///
    /// An invalid value has one flaw, with two exceptions. Where the patterns refuse every malformed
    /// example of the format, those examples break both. And where no search settles whether a length
    /// limit can be broken alone, its value may break a pattern or the format too.
    ///
    /// The error says that no valid string exists, or that none was found.
    pub fn samples(&self) -> Result<Vec<Sample>, String> {
        samples::all(self)
    }

    /// Edits of a valid string that have exactly one flaw, for where [`Self::samples`] fails.
    pub fn near_misses(&self, valid: &str) -> Vec<Sample> {
        near_misses::by_editing(self, valid)
    }

    /// A valid string, of exactly this length if one is given, that also matches (`true`) or fails
    /// (`false`) each extra pattern.
    pub fn find(&self, length: Option<usize>, extra: &[(&Pattern, bool)]) -> Found {
        let mut query = Query::valid(self);
        query.demands.extend(extra);
        match length {
            Some(length) => query.within(length, length).shortest(),
            None => query.ordinary(),
        }
    }

    /// Why the length is worth a test, if it is on a limit or next to one.
    pub fn length_note(&self, length: usize) -> Option<String> {
        super::lengths::reason(self, length)
    }

    /// Up to `count` different plain valid strings.
    pub fn distinct(&self, count: usize) -> Vec<String> {
        distinct::strings(self, count)
    }

    pub(super) fn lengths(&self) -> (usize, usize) {
        (self.min_length.unwrap_or(0), self.max_length.unwrap_or(UNBOUNDED))
    }
}
