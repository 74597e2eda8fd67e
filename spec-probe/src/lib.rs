//! Tests live MCP servers.
//!
//! This is a part of the `casewise` binary. Its Rust API may change in any release.

mod abridge;
mod check;
mod command_line;
mod connection;
mod generate;
mod javascript;
mod json;
mod memory;
mod overview;
mod runner;
mod secret_names;
mod secret_values;
mod session;
mod steps;
mod suite;
mod test_error;
mod tool_spec;

pub use check::{Check, CheckReport};
pub use connection::Target;
pub use generate::{GeneratedSuite, SuiteFile, ToolSelection, generate_suite};
pub use memory::MemoryClient;
pub use runner::{JunitFile, ResetCommand, RunSettings, TestRun};
pub use session::Session;
pub use steps::{Destination, Inspector, Step, StepError};
pub use suite::Suite;
pub use test_error::{ErrorCode, TestError};
