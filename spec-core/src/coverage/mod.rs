//! Counts what a set of cases covers.

mod order;
mod recount;
mod sweep;
mod totals;

pub(crate) use order::{Combination, best_first, combinations};
pub(crate) use recount::{Recount, recount};
pub use totals::Coverage;
pub(crate) use totals::show_count;
