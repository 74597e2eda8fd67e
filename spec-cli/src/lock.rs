//! `casewise lock`.

use std::path::PathBuf;

use casewise::output::Output;
use casewise::{Format, Options, Spec, Suite};
use clap::Args;

use crate::exit::{Exit, Failure};
use crate::flags::Search;
use crate::operations::Selection;
use crate::{progress, report};

/// Write the cases of a spec to SPEC.lock, and nothing else
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Lock {
    /// A spec, PICT model, JSON Schema or OpenAPI document
    spec: PathBuf,

    #[command(flatten)]
    selection: Selection,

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
        let document = self.selection.document(&self.spec, Default::default())?;
        let options = self.search.options().for_lock();
        if self.selection.is_all(&document) {
            let served =
                self.selection.serve(&document, options, generate, |it| it.1.warnings())?;
            return served.then(|(spec, suite)| write(&output(&spec)?, &suite))?.finish(Exit::Fine);
        }
        let spec = self.selection.choice.spec(&document)?;
        let output = output(&spec)?;
        let suite = progress::watch(options, |options| spec.generate(options))?;
        report::warnings(suite.warnings());
        write(&output, &suite)?;
        Ok(Exit::Fine)
    }
}

fn output(spec: &Spec) -> Result<Output, Failure> {
    Ok(Output::new(spec, None, Some(Format::Json))?.with_lock()?)
}

/// Refuses a spec that can have no lock before the search, which may be long.
fn generate(spec: Spec, options: &Options) -> Result<(Spec, Suite), Failure> {
    drop(output(&spec)?);
    let suite = spec.generate(options)?;
    Ok((spec, suite))
}

fn write(output: &Output, suite: &Suite) -> Result<(), Failure> {
    output.write(suite)?;
    report::note(suite.summary());
    Ok(())
}
