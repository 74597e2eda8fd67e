//! Runs the `casewise` binary as its users do.

#[cfg(unix)]
mod links;
mod project;
