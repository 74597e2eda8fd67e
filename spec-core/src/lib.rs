//! Generates small, complete test suites from a description of a function's inputs.
//!
//! A [`Spec`] says which values each column may have. [`Spec::generate`] finds the boundary values
//! and covers their combinations, and the [`Suite`] has the cases.
//!
//! ```
//! use casewise::{Format, Options, Spec};
//!
//! let spec = Spec::from_str(r#"{
//!     "name": "Fare",
//!     "columns": [
//!         { "name": "age", "values": { "min": 0, "max": 120 } },
//!         { "name": "day", "values": { "valid": ["week", "weekend"], "invalid": [""] } }
//!     ],
//!     "outcomes": [{ "when": "age < 16", "returns": 1 }, { "returns": 3 }]
//! }"#)?;
//! let suite = spec.generate(&Options::default())?;
//!
//! // The comparison in the outcome is a boundary too.
//! let aged = |age| {
//!     let age = Some(age);
//!     suite.cases().iter().find(|case| case.inputs().get("age").and_then(|v| v.as_i64()) == age)
//! };
//! assert_eq!(aged(15).and_then(|case| case.returns()?.as_i64()), Some(1));
//! assert_eq!(aged(16).and_then(|case| case.returns()?.as_i64()), Some(3));
//! assert_eq!(aged(121).map(|case| case.reason()), Some("age 121 is above the maximum 120"));
//!
//! let code = suite.emit(Format::Pytest)?;
//! assert!(code.contains("from fare import fare"));
//! # Ok::<(), casewise::Error>(())
//! ```
//!
//! [`Spec::builder`] writes a spec in Rust, over your own types.
//!
//! An [`Error`] holds every mistake at once, each with its place and a hint.
//!
//! ```
//! let text = r#"{"name": "Age", "columns": [{"name": "age", "values": {"min": 9, "max": 3}}]}"#;
//! let error = casewise::Spec::from_str(text).unwrap_err();
//! assert_eq!(error.diagnostics()[0].message(), "the minimum 9 is above the maximum 3");
//! assert_eq!(error.diagnostics()[0].place(), Some((1, 63)));
//! ```
//!
//! # Features
//!
//! | Feature | By default | Gives |
//! |---|---|---|
//! | `emit` | On | `Suite::emit` |
//! | `explain` | On | `Suite::explain` |
//! | `tables` | On | `Table`, `Spec::extend` and `Spec::audit` |
//! | `schema` | Off | JSON Schema, OpenAPI and YAML as sources, and `Document` for one with several specs |

#![cfg_attr(
    not(all(feature = "_output", feature = "schema")),
    allow(dead_code, unused_imports, reason = "the build with every feature finds what is unused")
)]

// A module that is public but hidden is there for Casewise's other crates, and is no promise.

#[macro_use]
mod keywords;

#[cfg(feature = "tables")]
mod audit;
mod builder;
mod cover;
mod coverage;
#[cfg(feature = "schema")]
mod document;
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod error;
#[cfg(feature = "explain")]
#[doc(hidden)]
pub mod explain;
mod expr;
mod grid;
#[doc(hidden)]
pub mod inline;
mod judge;
#[doc(hidden)]
pub mod live;
mod lock;
mod logic;
mod model;
mod options;
#[cfg(feature = "_output")]
#[doc(hidden)]
pub mod output;
mod partition;
mod plan;
#[doc(hidden)]
pub mod random;
#[doc(hidden)]
pub mod read;
#[cfg(test)]
mod seeded;
mod spec;
#[doc(hidden)]
pub mod stack;
mod suite;
mod telling;
mod text;
#[doc(hidden)]
pub mod value;
mod witness;

#[cfg(feature = "tables")]
pub use audit::Audit;
pub use builder::{Builder, Column, Limit};
pub use coverage::Coverage;
#[cfg(all(feature = "schema", feature = "_output"))]
#[doc(hidden)]
pub use document::Batch;
#[cfg(feature = "schema")]
pub use document::Document;
pub use emit::Format;
pub use error::{Diagnostic, Error};
#[cfg(feature = "explain")]
pub use explain::Explanation;
pub use model::Oracle;
pub use options::{Effort, Monitor, Negatives, Options, Strength};
#[cfg(feature = "tables")]
pub use read::Table;
pub use spec::Spec;
pub use suite::{Case, Suite};
pub use value::{Number, Value};

#[cfg(test)]
use seeded::seeded;
