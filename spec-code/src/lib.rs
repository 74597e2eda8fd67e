//! Reads a function in Python, TypeScript, JavaScript or Rust as a Casewise spec. It never runs it.
//!
//! This crate is a part of the `casewise` binary, and its interface may change.
//!
//! | Module | Gives |
//! |---|---|
//! | `parse` | A `module` of functions, constants and types, with each body as a common `tree` |
//! | `effects` | What the function reaches outside its process |
//! | `examples` | The calls in its doc comment |
//! | `uses` | Hints: what it does with each part of its inputs |
//! | `shape` | The values that each parameter can have, from types, examples and uses |
//! | `flow` | Its conditions in terms of those parameters, each with what leads to it |
//! | `samples` | Made-up calls, for what `flow` cannot follow |
//! | `scales` | Large numbers, for code that divides its input into units |
//! | `target`, `rust_path` | How tests import it |
//! | `columns`, `translate` | The spec document |

mod columns;
mod effects;
mod examples;
mod flow;
mod module;
mod parse;
mod pattern;
mod rust_path;
mod samples;
mod scales;
mod shape;
mod subject;
mod target;
mod translate;
mod tree;
mod uses;

pub use subject::{Address, Danger};
