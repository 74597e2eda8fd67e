//! Random specs over integers, decimals, dates and strings, with an evaluator that shares nothing
//! with the library's. They are small enough for brute force.

mod expression;
mod model;
mod scale;
mod strategies;

pub use expression::{PATTERNS, Row};
pub use model::{Label, Model};
pub use strategies::models;
