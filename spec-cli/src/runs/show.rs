//! `casewise runs show`.

use casewise_runs::View;
use clap::Args;

use super::StoreFlags;
use crate::exit::{Exit, Failure};
use crate::report;

/// Show the last recorded run
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Show {
    /// List only the tests that failed
    #[arg(long)]
    failed: bool,

    /// Print the run as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    store: StoreFlags,
}

const EXAMPLES: &str = "\
Examples:
  casewise runs show --failed
  casewise runs show --json --store memory.jsonl";

impl Show {
    pub fn run(self) -> Result<Exit, Failure> {
        let store = self.store.store()?;
        let run = store.read()?;
        report::note(format_args!("The last run in {store}:"));
        let view = View::new(&run, self.failed);
        let text = if self.json { format!("{:#}\n", view.to_json()) } else { view.to_string() };
        report::result(&text)?;
        Ok(Exit::Fine)
    }
}
