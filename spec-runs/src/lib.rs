//! Test results: the recorder, JUnit in and out, and the HTML report.
//!
//! This is a part of the `casewise` binary. Its Rust API may change in any release.

pub mod html;
pub mod junit;
mod run;

pub use run::{End, Environment, Outcome, Run, Summary, TestResult};
