//! `casewise runs record`, which is for the pytest plugin alone.

use std::io;
use std::path::PathBuf;

use casewise_runs::{Recorder, Store};
use clap::Args;

use super::StoreFlags;
use crate::exit::{Exit, Failure};
use crate::report;

/// Record a run from lines of JSON on standard input
#[derive(Args)]
pub struct Record {
    /// The project's folder
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    project: PathBuf,

    #[command(flatten)]
    store: StoreFlags,
}

impl Record {
    pub fn run(self) -> Result<Exit, Failure> {
        let mut recorder = Recorder::new(Store::new(self.store.location()?, &self.project));
        let mut exit = Exit::Fine;
        casewise_runs::record_stream(io::stdin(), &mut recorder, |refusal| {
            report::note(refusal);
            exit = Exit::BadInput;
        })?;
        Ok(exit)
    }
}
