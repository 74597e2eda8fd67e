//! The expression language: text to syntax, syntax to typed trees, trees to values.

mod calls;
mod check;
mod compare;
mod contents;
mod edit;
mod eval;
mod folds;
mod lex;
mod names;
mod parse;
mod relation;
mod scope;
mod sharing;
mod tree;
mod types;
mod walk;
mod write;

pub(crate) use check::Checker;
pub(crate) use contents::Contents;
pub(crate) use edit::{Copies, Edit, Editor};
pub(crate) use eval::{Cells, Evaluator, Undefined};
pub(crate) use parse::{Syntax, parse};
pub(crate) use relation::Relation;
pub(crate) use scope::{Named, NamedTerm, Scope, Symbol, Synonyms};
pub(crate) use tree::{
    Access, ColumnId, Cond, DatePart, End, Fold, Measure, Num, Operator, Predicate, Rounding,
    Shared, Site, Step, Term, Test,
};
pub(crate) use types::{Precision, Type};
pub(crate) use walk::{Part, Walk};
pub(crate) use write::{write_literal, write_name};
