//! JUnit XML, in and out.

mod names;
mod read;
mod write;

pub use read::{parse, read};
pub use write::{Case, Problem, Report, Verdict};
