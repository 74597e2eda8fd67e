//! Tests web pages: crawl, write, run and heal.
//!
//! This is a part of the `casewise` binary. Its Rust API may change in any release.

mod page;

pub use page::{Choice, Constraints, Element, Form, Page};
