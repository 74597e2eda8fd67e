//! Counts what a set of cases covers.

mod recount;
mod sweep;
