//! Runs the `casewise` binary as its users do.

mod audit;
mod files;
mod functions;
mod generate;
#[cfg(unix)]
mod interrupt;
#[cfg(unix)]
mod links;
mod locks;
mod matrix;
mod mcp;
mod openapi;
mod oracles;
mod pict;
mod project;
mod promises;
mod runs;
mod schema;
mod servers;
mod sessions;
#[path = "../../../spec-core/tests/shared_data/mod.rs"]
mod shared_data;
mod suites;
mod tables;
mod targets;
mod usage;
mod web;
mod web_heal;
mod web_model;
