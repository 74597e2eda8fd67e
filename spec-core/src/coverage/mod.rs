//! Counts what a set of cases covers.

mod counts;
mod order;
mod recount;
mod sweep;
mod totals;

pub(crate) use counts::Recount;
pub(crate) use order::{Combination, best_first, combinations};
pub(crate) use recount::recount;
pub use totals::Coverage;
pub(crate) use totals::show_count;
