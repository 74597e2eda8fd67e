//! `casewise schema`.

use casewise::Spec;
use clap::Args;

use crate::exit::{Exit, Failure};
use crate::report;

/// Print the JSON Schema of the spec format, for editors
#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub struct Schema;

const EXAMPLE: &str = r#"Example:
  casewise schema > casewise.schema.json

Then start a spec with "$schema": "./casewise.schema.json"."#;

impl Schema {
    pub fn run(self) -> Result<Exit, Failure> {
        report::result(Spec::json_schema())?;
        Ok(Exit::Fine)
    }
}
