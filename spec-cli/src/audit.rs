//! `casewise audit`.

use std::path::PathBuf;

use casewise::{Options, Strength};
use clap::Args;

use crate::exit::{Exit, Failure};
use crate::operations::Choice;
use crate::{flags, input, report};

/// Report what a table of cases covers and misses; exit 1 on a gap or a bad row
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Audit {
    /// A spec, PICT model, JSON Schema, OpenAPI document or FILE:FUNCTION; - is standard input
    spec: PathBuf,

    /// A table in CSV, TSV, JSON or Markdown; - is standard input
    cases: PathBuf,

    /// How many columns' values must meet in a case: 1 to 6, or all
    #[arg(long, value_name = "N", value_parser = flags::word::<Strength>)]
    strength: Option<Strength>,

    /// Print the report as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    choice: Choice,
}

const EXAMPLES: &str = "\
Examples:
  casewise audit fee.json cases.csv                           What is missing?
  casewise generate fee.json --extend cases.csv -o cases.csv  Add it";

impl Audit {
    pub fn run(self) -> Result<Exit, Failure> {
        input::refuse_two_standard(&self.spec, &self.cases)?;
        let spec = self.choice.spec(&input::document(&self.spec, Default::default())?)?;
        let table = input::table(&self.cases)?;
        let mut options = Options::default();
        if let Some(strength) = self.strength {
            options = options.strength(strength);
        }
        let audit = spec.audit(&table, &options)?;
        report::warnings(audit.warnings());
        let text = if self.json { audit.to_json() } else { audit.to_string() };
        report::result(&format!("{}\n", text.trim_end()))?;
        Ok(if audit.passes() { Exit::Fine } else { Exit::CheckFailed })
    }
}
