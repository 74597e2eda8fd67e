//! Conditions over columns of small integers, and a solver for them.

mod circuit;
mod sat;

pub(crate) use circuit::{Circuit, Gate, Index, Node};
pub(crate) use sat::{Answer, Sat};
