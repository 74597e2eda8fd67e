//! `casewise convert`.

use std::path::PathBuf;

use clap::Args;

use crate::exit::{Exit, Failure};
use crate::{input, report};

/// Print any source as a spec to edit
#[derive(Args)]
#[command(after_help = "Example:\n  casewise convert browsers.pict > browsers.json")]
pub struct Convert {
    /// A PICT model or a spec; - is standard input
    source: PathBuf,
}

impl Convert {
    pub fn run(self) -> Result<Exit, Failure> {
        let spec = input::spec(&self.source)?;
        report::warnings(spec.warnings());
        report::result(&spec.to_json()?)?;
        Ok(Exit::Fine)
    }
}
