//! `casewise lock`.

use std::path::PathBuf;

use casewise::output::Output;
use casewise::{Format, Spec};
use clap::Args;

use crate::exit::{Exit, Failure};
use crate::flags::Search;
use crate::operations::{self, Choice};
use crate::{input, progress, report};

/// Write the cases of a spec to SPEC.lock, and nothing else
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Lock {
    /// A spec, PICT model, JSON Schema or OpenAPI document
    spec: PathBuf,

    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    search: Search,
}

const EXAMPLES: &str = "\
Examples:
  casewise lock fee.json               Keep the cases that the macro or a test file gets
  casewise lock fee.json --effort max  Search longer, once
  casewise generate fee.json --check   In CI: is the lock up to date?";

impl Lock {
    pub fn run(self) -> Result<Exit, Failure> {
        let document = input::document(&self.spec)?;
        if self.choice.is_all(&document) {
            return operations::serve(&document, |spec| self.write(&spec))?.finish(Exit::Fine);
        }
        self.write(&self.choice.spec(&document)?)?;
        Ok(Exit::Fine)
    }

    fn write(&self, spec: &Spec) -> Result<(), Failure> {
        let output = Output::new(spec, None, Some(Format::Json))?.with_lock()?;
        let suite = progress::watch(self.search.options().for_lock(), |it| spec.generate(it))?;
        report::warnings(suite.warnings());
        output.write(&suite)?;
        report::note(suite.summary());
        Ok(())
    }
}
