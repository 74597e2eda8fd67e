//! How emitted tests reach the subject.

use crate::error::Span;

#[derive(Debug, Clone, Default)]
pub(crate) struct Targets {
    pub vitest: Option<Target>,
    pub jest: Option<Target>,
    pub pytest: Option<Target>,
    pub rust: Option<Target>,
}

/// What is left out takes the language's default.
#[derive(Debug, Clone, Default)]
pub(crate) struct Target {
    pub span: Span,
    pub module: Option<String>,
    pub function: Option<String>,
    pub arguments: Option<Arguments>,
    pub rejects: Option<Rejects>,
    /// The class of the exception that rejects an input.
    pub error: Option<String>,
    /// The module and name of a function that stands in for all the above.
    pub adapter: Option<(String, String)>,
}

keywords! {
    pub(crate) enum Arguments("a way to pass arguments") {
        Object = "object",
        Keyword = "keyword",
        Positional = "positional",
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Rejects {
    Throws,
    False,
    Null,
    /// The result carries its error in this field.
    Field(String),
}
