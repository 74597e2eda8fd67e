//! Counts what a set of cases covers.

mod recount;
mod sweep;
mod totals;

pub(crate) use recount::{Recount, recount};
pub use totals::Coverage;
pub(crate) use totals::show_count;
