//! Runs a test file, and reports on it.

mod failures;
mod healing;
mod pytest;
mod report;

use std::path::PathBuf;

use casewise::Error;

use crate::folder::Folder;
use crate::setup::Setup;
use healing::Healing;
use pytest::Attempt;
pub use report::Report;

/// What to run, and how.
#[derive(Debug, Clone, Default)]
pub struct RunOptions {
    /// The folder that has `generated_tests`, and that gets `test_results`.
    pub output_dir: PathBuf,
    /// The default is the file that was written last.
    pub test_file: Option<PathBuf>,
    /// Shows the browser, even if the file does not ask for that.
    pub show_browser: bool,
}

/// Runs the tests in pytest. Tests that fail are no error: the report tells of them.
pub fn run(setup: &Setup, options: &RunOptions) -> Result<Report, Error> {
    let folder = Folder::new(setup, &options.output_dir)?;
    let file = folder.test_file(options.test_file.as_deref())?;
    let mut attempt = Attempt::new(setup, &file, options.show_browser)?;
    let mut healing = Healing::try_once(setup, &file, &attempt)?;
    if healing.healed {
        attempt = Attempt::new(setup, &file, options.show_browser)?;
        healing.review(&attempt);
    }
    let explanation = failures::explain(setup, &file, &attempt);
    Report::save(&folder, &file, &attempt, &healing, explanation.as_ref())
}
