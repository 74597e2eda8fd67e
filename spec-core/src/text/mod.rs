//! Strings: ECMAScript patterns, formats, and the values that test them.
//!
//! Strings are proposed in several ways (format tables, spelling a pattern out, searching automata),
//! and only [`Shape::faults`] decides what they are.

mod alphabet;
mod distinct;
mod draw;
mod format;
mod lengths;
mod mutations;
mod near_misses;
mod probe;
mod query;
mod regex;
mod samples;
mod search;
mod shape;
mod spell;
mod telling;
#[cfg(test)]
mod tests;
mod variety;

pub(crate) use format::TextFormat;
pub(crate) use regex::Pattern;
pub(crate) use shape::{Found, MAX_TESTED_LENGTH, Sample, Shape, TextFault};
