//! `casewise convert`.

use std::path::PathBuf;

use casewise::Document;
use clap::Args;

use crate::exit::{Exit, Failure};
use crate::operations::{self, Choice};
use crate::{input, report};

/// Print any source as a spec to edit
#[derive(Args)]
#[command(after_help = "Example:\n  casewise convert browsers.pict > browsers.json")]
pub struct Convert {
    /// A spec, PICT model, JSON Schema or OpenAPI document; - is standard input
    source: PathBuf,

    #[command(flatten)]
    choice: Choice,
}

impl Convert {
    pub fn run(self) -> Result<Exit, Failure> {
        let document = input::document(&self.source)?;
        if self.choice.is_all(&document) {
            return convert_all(&document);
        }
        let spec = self.choice.spec(&document)?;
        report::warnings(spec.warnings());
        report::result(&spec.to_json()?)?;
        Ok(Exit::Fine)
    }
}

/// Prints a list of specs, which is itself a document with the same operations.
fn convert_all(document: &Document) -> Result<Exit, Failure> {
    let served = operations::serve(document, |spec| {
        report::warnings(spec.warnings());
        Ok(format!("  {}", spec.to_json()?.trim_end().replace('\n', "\n  ")))
    })?;
    report::result(&format!("[\n{}\n]\n", served.results.join(",\n")))?;
    served.finish(Exit::Fine)
}
