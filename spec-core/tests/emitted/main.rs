//! Runs emitted tests under their real runners, against right and wrong subjects.
//!
//! `scripts/test` installs the runners. Each language's trials share one run of its runner.

mod examples;
mod javascript;
#[cfg(feature = "schema")]
mod models;
#[cfg(feature = "_output")]
mod oracles;
#[cfg(feature = "_output")]
mod plain_javascript;
mod project;
mod python;
mod rust;
#[cfg(feature = "schema")]
mod schemars;
mod text;
mod trial;
