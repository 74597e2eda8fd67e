//! Counts what a set of cases covers.

mod coverage;
mod recount;
mod sweep;

pub use coverage::Coverage;
pub(crate) use coverage::show_count;
pub(crate) use recount::{Recount, recount};
