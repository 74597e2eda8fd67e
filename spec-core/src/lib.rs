//! Generates small, complete test suites from a description of a function's inputs.

#[macro_use]
mod keywords;

mod audit;
mod cover;
mod emit;
mod error;
mod expr;
mod front;
mod json_schema;
mod judge;
mod logic;
mod options;
#[cfg(feature = "output")]
mod output;
mod partition;
mod pict;
mod plan;
mod read;
mod spec;
mod suite;
mod text;
mod value;

pub use audit::Coverage;
pub use emit::Format;
pub use error::{Diagnostic, Error};
pub use front::Spec;
pub use options::{Effort, Monitor, Negatives, Options, Strength};
#[cfg(feature = "output")]
pub use output::{Output, confine};
pub use read::{PictSyntax, Table};
pub use suite::{Case, Suite};
pub use value::{Number, Value};
