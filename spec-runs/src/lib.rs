//! Test results: the recorder, JUnit in and out, and the HTML report.
//!
//! This is a part of the `casewise` binary. Its Rust API may change in any release.

pub mod html;
mod inquiry;
pub mod junit;
mod run;
mod store;
mod stream;
mod tally;
mod view;

pub use inquiry::{Inquiry, read_results};
pub use run::{End, Environment, Outcome, Run, Summary, TestResult};
pub use store::{
    Location, MemoryServer, Recorder, Store, default_file, find_project, read_graph_file,
};
pub use stream::record_stream;
pub use view::View;
