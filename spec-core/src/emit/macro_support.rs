//! What `casewise-macros` needs beyond the public API. It may change in any release.

pub use super::rust::{Column, Parameter, Parameters, RustTests, Shape, Sources};
use crate::error::Diagnostic;
use crate::suite::Suite;

/// Whether a case's inputs together are one JSON document, as those of a schema are.
pub fn is_one_document(suite: &Suite) -> bool {
    suite.model.policies.is_one_document
}

/// The warning for a suite that has neither a result to compare nor an input to reject.
pub fn nothing_checked(suite: &Suite) -> Option<Diagnostic> {
    super::unchecked::nothing_checked(suite).map(|note| note.locate(&suite.model.source))
}
