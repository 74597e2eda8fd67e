//! Tests web pages: crawl, write, run and heal.
//!
//! This is a part of the `casewise` binary. Its Rust API may change in any release.

mod child;
mod crawl;
mod folder;
mod form;
mod heal;
mod model;
mod page;
mod plan;
mod run;
mod script;
mod setup;
mod write;

pub use crawl::crawl;
pub use form::Signs;
pub use model::ModelOptions;
pub use page::{Choice, Constraints, Element, Form, Page};
pub use run::{Report, RunOptions, run};
pub use setup::Setup;
pub use write::{WriteOptions, Written, write};
