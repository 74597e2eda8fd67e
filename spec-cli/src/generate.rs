//! `casewise generate`.

use std::path::PathBuf;

use casewise::Format;
use clap::Args;

use crate::exit::{Exit, Failure};
use crate::flags::{self, Search};
use crate::{input, progress, report};

/// Write the tests of a spec, or a table of its cases
#[derive(Args)]
pub struct Generate {
    /// A spec or a PICT model; - is standard input
    spec: PathBuf,

    /// vitest (the default), jest, pytest, rust, json, csv, tsv or markdown
    #[arg(short, long, value_parser = flags::word::<Format>)]
    format: Option<Format>,

    #[command(flatten)]
    search: Search,
}

impl Generate {
    pub fn run(self) -> Result<Exit, Failure> {
        let spec = input::spec(&self.spec)?;
        let suite = progress::watch(self.search.options(), |options| spec.generate(options))?;
        report::warnings(suite.warnings());
        report::result(&suite.emit(self.format.unwrap_or(Format::Vitest))?)?;
        report::note(suite.summary());
        Ok(Exit::Fine)
    }
}
