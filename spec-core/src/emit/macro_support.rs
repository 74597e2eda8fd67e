//! What `casewise-macros` needs beyond the public API. It may change in any release.

pub use super::rust::{Column, Parameter, Parameters, RustTests, Shape, Sources};
use crate::error::Diagnostic;
use crate::suite::Suite;

/// Whether the suite is made from a schema.
pub fn is_from_schema(suite: &Suite) -> bool {
    super::code::calls::is_schema(&suite.model)
}

/// The warning for a suite that has neither a result to compare nor an input to reject.
pub fn nothing_checked(suite: &Suite) -> Option<Diagnostic> {
    super::unchecked::nothing_checked(suite).map(|note| note.locate(&suite.model.source))
}
