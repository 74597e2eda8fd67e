//! What `casewise-macros` needs beyond the public API. It may change in any release.

pub use super::rust::{ColumnRef, Parameter, Parameters, RustTests, Shape, Sources, Task};
use crate::suite::Suite;

/// Whether a case's inputs together are one JSON document, as those of a schema are.
pub fn is_one_document(suite: &Suite) -> bool {
    suite.model.policies.is_one_document
}
