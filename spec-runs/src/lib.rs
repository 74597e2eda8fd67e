//! Test results: the recorder, JUnit in and out, and the HTML report.
//!
//! This is a part of the `casewise` binary. Its Rust API may change in any release.

mod causes;
mod findings;
mod gather;
pub mod html;
mod inquiry;
mod jest;
pub mod junit;
mod report_file;
mod run;
mod store;
mod stream;
mod tally;
mod test_files;
mod view;

pub use causes::by_cause;
pub use findings::Findings;
pub use inquiry::Inquiry;
pub use report_file::{read_report, read_results};
pub use run::{End, Environment, Outcome, Run, RunnerReport, Summary, TestResult};
pub use store::{Location, MemoryServer, Recorder, Started, Store, default_file, find_project};
pub use stream::record_stream;
pub use test_files::TestFiles;
pub use view::View;
