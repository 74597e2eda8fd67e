//! `casewise web run`.

use std::path::PathBuf;

use casewise_web::{RunOptions, Setup};
use clap::Args;

use super::flags::{Model, Place};
use crate::exit::{Exit, Failure};
use crate::report;

/// Run the tests, which submits their form, and write a report; exit 1 if one fails
#[derive(Args)]
#[command(after_help = "Example:\n  casewise web run generated_tests/test_sign_up.py")]
pub struct Run {
    /// The file to run [default: the one written last]
    test_file: Option<PathBuf>,

    /// Do not open the report
    #[arg(long)]
    no_open: bool,

    #[command(flatten)]
    place: Place,

    #[command(flatten)]
    model: Model,
}

impl Run {
    pub fn run(self, setup: Setup) -> Result<Exit, Failure> {
        let Place { output_dir, show_browser } = self.place;
        let options = RunOptions { output_dir, test_file: self.test_file, show_browser };
        let outcome = casewise_web::run(&setup.with_model(self.model.options()), &options)?;
        report::result(&outcome.to_string())?;
        if !self.no_open {
            outcome.open_on_desktop();
        }
        Ok(if outcome.passed { Exit::Fine } else { Exit::CheckFailed })
    }
}
