//! Tests web pages: crawl, write, run and heal.
//!
//! This is a part of the `casewise` binary. Its Rust API may change in any release.

mod child;
mod crawl;
mod error_text;
mod folder;
mod form;
mod heal;
mod job;
mod model;
mod page;
mod plan;
mod run;
mod script;
mod setup;
mod signs;
mod write;

pub use crawl::crawl;
pub use job::{WriteOptions, Written};
pub use page::Page;
pub use run::{Report, RunOptions, run};
pub use setup::{ModelOptions, Setup};
pub use signs::Signs;
pub use write::write;
