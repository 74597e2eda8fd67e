//! Child processes and `.env` files, for the crates that test servers and web pages.
//!
//! This is a part of the `casewise` binary. Its Rust API may change in any release.

pub mod child;
pub mod env_file;
