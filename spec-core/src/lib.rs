//! Generates small, complete test suites from a description of a function's inputs.

#[macro_use]
mod keywords;

mod audit;
mod cover;
mod error;
mod logic;
mod options;
mod text;

pub use error::{Diagnostic, Error};
pub use options::{Effort, Monitor, Negatives, Options, Strength};
