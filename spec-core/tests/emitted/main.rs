//! Runs emitted tests under their real runners, against right and wrong subjects.
//!
//! `scripts/test` installs the runners. Each language's trials share one run of its runner.

mod examples;
mod javascript;
mod project;
mod python;
mod rust;
mod text;
mod trial;
