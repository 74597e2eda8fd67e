//! Strings: ECMAScript patterns, formats, and the values that test them.
//!
//! Strings are proposed in several ways (format tables, spelling a pattern out, searching automata),
//! and only [`Shape::flaws`] decides what they are.

mod alphabet;
mod breach;
mod distinct;
mod draft;
mod format;
mod lengths;
mod near_misses;
mod probe;
mod query;
mod regex;
mod samples;
mod search;
mod shape;
#[cfg(test)]
mod tests;
mod variety;

pub(crate) use format::TextFormat;
pub(crate) use regex::Pattern;
pub(crate) use shape::{Flaw, Found, MAX_TESTED_LENGTH, Sample, Shape};
