//! ECMAScript patterns: their syntax, and an automaton that serves both matching and searching.

mod automaton;
mod backtrack;
mod charset;
mod parse;
mod pattern;
mod program;
mod stack;
mod syntax;

pub(super) use automaton::{Automaton, StateId};
pub(super) use charset::{CharSet, PRINTABLE, ascii_members, partition_ascii};
pub(super) use pattern::Lease;
pub(crate) use pattern::Pattern;
pub(super) use syntax::{Kind, Node, UNBOUNDED};
