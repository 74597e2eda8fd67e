//! Results that people worked out themselves.

use super::Pins;
use crate::error::Span;
use crate::value::Value;

/// What the subject must do with one case, as a user gave it. It has at least one of the two.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Example {
    pub returns: Option<Value>,
    /// Text that the rejection must contain.
    pub error: Option<String>,
    pub home: Home,
}

/// Where an example is written.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Home {
    Include(Span),
    /// A row of a table, at a place such as `line 3 of cases.csv`.
    Row(String),
    /// A row that Casewise wrote. Its results may be out of date, so they give way to any others.
    OwnRow(String),
    Lock,
}

/// A case under `include`.
#[derive(Debug, Clone)]
pub(crate) struct Included {
    pub span: Span,
    pub pins: Pins,
    pub example: Option<Example>,
}

impl Example {
    /// Starts the reason of a case that has results of a user's table. It tells them from those of
    /// the spec when that case is read back.
    pub const REASON: &str = "worked example; ";

    pub fn new(returns: Option<Value>, error: Option<String>, home: Home) -> Option<Example> {
        (returns.is_some() || error.is_some()).then_some(Example { returns, error, home })
    }

    pub fn has_same_results(&self, other: &Example) -> bool {
        self.returns == other.returns && self.error == other.error
    }

    /// Whether it yields where something else says otherwise.
    pub fn gives_way(&self) -> bool {
        matches!(self.home, Home::OwnRow(_))
    }

    /// Its place, for a message.
    pub fn place(&self) -> &str {
        match &self.home {
            Home::Include(_) => "an example under `include`",
            Home::Row(place) | Home::OwnRow(place) => place,
            Home::Lock => "an example in the lock",
        }
    }
}
