//! NaN and the infinities. JSON has no such numbers, so values hold them as strings.

/// What the strings `"NaN"`, `"Infinity"` and `"-Infinity"` mean in a column of numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum NonFinite {
    NegativeInfinity,
    Infinity,
    NaN,
}

impl NonFinite {
    pub(super) const ALL: [NonFinite; 3] =
        [NonFinite::NaN, NonFinite::Infinity, NonFinite::NegativeInfinity];

    /// Reads any language's spelling, such as `inf`, `-Infinity` or YAML's `.nan`.
    pub fn parse(text: &str) -> Option<NonFinite> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        match &*unsigned.strip_prefix('.').unwrap_or(unsigned).to_ascii_lowercase() {
            "nan" => Some(NonFinite::NaN),
            "inf" | "infinity" if text.starts_with('-') => Some(NonFinite::NegativeInfinity),
            "inf" | "infinity" => Some(NonFinite::Infinity),
            _ => None,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            NonFinite::NegativeInfinity => "-Infinity",
            NonFinite::Infinity => "Infinity",
            NonFinite::NaN => "NaN",
        }
    }
}
