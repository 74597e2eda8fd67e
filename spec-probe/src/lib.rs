//! Tests live MCP servers.
//!
//! This is a part of the `casewise` binary. Its Rust API may change in any release.

mod connection;
mod memory;

pub use connection::{CallError, Connection, Diagnostics, OpenError, Secrets, ServerInfo, Target};
pub use memory::MemoryClient;
