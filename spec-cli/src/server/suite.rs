//! `casewise server suite`.

use std::path::PathBuf;

use casewise::{Options, Strength};
use casewise_probe::{SuiteFile, ToolSelection, generate_suite};
use clap::Args;

use crate::exit::{Exit, Failure};
use crate::flags::word;
use crate::target::TargetFlags;
use crate::{interrupt, report};

/// Write a suite of boundary and pairwise cases from the tools' schemas, calling no tool
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Suite {
    /// Write the suite to this .json file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Replace the file even if it was edited
    #[arg(long, requires = "output")]
    force: bool,

    /// Include just this tool, read-only or not; repeat it for more
    #[arg(long, value_name = "NAME")]
    tool: Vec<String>,

    /// Leave this tool out; repeat it for more
    #[arg(long, value_name = "NAME")]
    skip_tool: Vec<String>,

    /// Also include the tools that are not marked read-only
    #[arg(long, conflicts_with = "tool")]
    all_tools: bool,

    /// A real value for each parameter of that name, or as TOOL.NAME for one tool's; repeat it
    #[arg(long, value_name = "NAME=VALUE")]
    example: Vec<String>,

    /// How many parameters' values must meet in a case: 1 to 6, or all [default: 2]
    #[arg(long, value_name = "N", value_parser = word::<Strength>)]
    strength: Option<Strength>,

    /// Pick another suite with the same coverage
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    target: TargetFlags,
}

const EXAMPLES: &str = "\
Examples:
  casewise server suite -o weather.suite.json -- node server.mjs
  casewise server suite --tool search --tool fetch --url http://localhost:3000/mcp

It includes the tools that are marked read-only, unless told otherwise. That mark is the server's
own claim, so read the suite before you run it with `casewise test`.";

impl Suite {
    pub fn run(self) -> Result<Exit, Failure> {
        let target = self.target.target()?;
        let file = self.output.map(|path| SuiteFile::new(&path, self.force)).transpose()?;
        let selection =
            ToolSelection { only: self.tool, skipped: self.skip_tool, is_all: self.all_tools };
        let mut options = Options::default();
        if let Some(strength) = self.strength {
            options = options.strength(strength);
        }
        if let Some(seed) = self.seed {
            options = options.seed(seed);
        }

        let monitor = interrupt::watch();
        let suite = generate_suite(&target, &selection, &self.example, options, monitor.clone())
            .map_err(|error| {
                let exit = if monitor.should_stop() { Exit::Interrupted } else { Exit::BadInput };
                Failure { exit, ..error.into() }
            })?;
        match file {
            Some(file) => file.write(&suite.text)?,
            None => report::result(&suite.text)?,
        }
        suite.notes.iter().for_each(report::note);
        Ok(Exit::Fine)
    }
}
