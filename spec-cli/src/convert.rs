//! `casewise convert`.

use std::path::PathBuf;

use casewise::{Document, Options, Spec};
use clap::Args;

use crate::exit::{Exit, Failure};
use crate::input::Purpose;
use crate::operations::Selection;
use crate::report;

/// Print any source as a spec to edit
#[derive(Args)]
#[command(after_help = "Example:\n  casewise convert browsers.pict > browsers.json")]
pub struct Convert {
    /// A spec, PICT model, JSON Schema, OpenAPI document or FILE:FUNCTION; - is standard input
    source: PathBuf,

    /// Convert a function even if it reaches files, processes or the network
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    selection: Selection,
}

impl Convert {
    pub fn run(self) -> Result<Exit, Failure> {
        let purpose = Purpose { output: None, refuses_danger: !self.force };
        let document = self.selection.document(&self.source, purpose)?;
        if self.selection.is_all(&document) {
            return self.run_all(&document);
        }
        let spec = self.selection.choice.spec(&document)?;
        report::warnings(spec.warnings());
        report::result(&spec.to_json()?)?;
        Ok(Exit::Fine)
    }

    /// Prints a list of specs, which is itself a document with the same operations.
    fn run_all(&self, document: &Document) -> Result<Exit, Failure> {
        let specs = self.selection.serve(
            document,
            Options::default(),
            |spec, _| Ok(spec),
            Spec::warnings,
        )?;
        let served = specs
            .then(|spec| Ok(format!("  {}", spec.to_json()?.trim_end().replace('\n', "\n  "))))?;
        report::result(&format!("[\n{}\n]\n", served.results.join(",\n")))?;
        served.finish(Exit::Fine)
    }
}
