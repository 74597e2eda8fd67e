//! JUnit XML, in and out.

mod names;
mod read;
mod suite;
mod write;

pub(crate) use read::parse;
pub use read::read;
pub use write::{Case, Details, Report, Verdict};
