//! The expression language: text to syntax, syntax to typed trees, trees to values.

mod calls;
mod check;
mod compare;
mod eval;
mod lex;
mod parse;
mod relation;
mod scope;
mod tree;
mod types;
mod walk;
mod write;

pub(crate) use check::Checker;
pub(crate) use eval::{Cells, Undefined, branch};
pub(crate) use parse::{Syntax, parse};
pub(crate) use relation::Relation;
pub(crate) use scope::{Scope, Symbol, Synonyms};
pub(crate) use tree::{
    ColumnId, Cond, Measure, Num, Operator, Predicate, Rounding, Site, Term, Test,
};
pub(crate) use types::{Precision, Type};
pub(crate) use walk::{Part, Walk};
pub(crate) use write::{write_literal, write_name};
