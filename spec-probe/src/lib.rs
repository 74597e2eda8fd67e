//! Tests live MCP servers.
//!
//! This is a part of the `casewise` binary. Its Rust API may change in any release.

mod connection;
mod generate;
mod memory;
mod runner;
mod suite;

pub use connection::{CallError, Connection, Diagnostics, OpenError, Secrets, ServerInfo, Target};
pub use generate::{GeneratedSuite, SuiteFile, ToolSelection, generate_suite};
pub use memory::MemoryClient;
pub use runner::{ErrorCode, JunitFile, ResetCommand, RunSettings, TestError, TestRun};
pub use suite::Suite;
