//! Refusals that are about the server's data or its caller, and not about a value's validity.
//!
//! HTTP has statuses for these. MCP has only words, and a control cannot stand in for them: it is
//! accepted just the same where a case names a thing that is missing or taken.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Obstacle {
    Missing,
    Conflict,
    Access,
}

const PHRASES: [(Obstacle, &[&str]); 3] = [
    (Obstacle::Missing, &["not found", "be found", "no such", "t exist", "t find", "no results"]),
    (Obstacle::Conflict, &["already", "is taken", "eexist", "duplicate key", "unique constraint"]),
    (Obstacle::Access, &["unauthorized", " denied", "rate limit", "too many requests"]),
];

impl Obstacle {
    pub fn in_words(text: &str) -> Option<Obstacle> {
        let text = text.to_lowercase();
        let found = PHRASES.iter().find(|(_, all)| all.iter().any(|phrase| text.contains(phrase)));
        found.map(|(obstacle, _)| *obstacle)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Obstacle::Missing => "the server says that something is missing",
            Obstacle::Conflict => "the server says that something is there already",
            Obstacle::Access => "the server asks for credentials, or limits the rate",
        }
    }
}
