//! Generates small, complete test suites from a description of a function's inputs.

#[macro_use]
mod keywords;

mod audit;
mod cover;
mod emit;
mod error;
mod expr;
mod front;
mod grid;
mod json_schema;
mod judge;
mod lock;
mod logic;
mod options;
#[cfg(feature = "output")]
mod output;
mod partition;
mod pict;
mod plan;
mod read;
mod review;
mod spec;
mod suite;
mod text;
mod value;
mod witness;

pub use audit::Coverage;
pub use emit::Format;
#[doc(hidden)]
pub use emit::macro_support;
pub use error::{Diagnostic, Error};
pub use front::Spec;
pub use options::{Effort, Monitor, Negatives, Options, Strength};
#[cfg(feature = "output")]
pub use output::{Output, confine};
pub use read::{PictSyntax, Table};
pub use review::Audit;
pub use suite::{Case, Suite};
pub use value::{Number, Value};

/// Settings under which a property test tries the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
