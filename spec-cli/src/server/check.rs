//! `casewise server check`.

use std::time::Duration;

use clap::Args;

use crate::exit::{Exit, Failure};
use crate::target::TargetFlags;
use crate::{interrupt, report};

/// Connect to an MCP server, and list its tools, resources and prompts
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// Also call ping, echo, health_check and add if marked read-only, read the first resource and render the first prompt
    #[arg(long)]
    full: bool,

    /// Print the report as JSON, with each tool's schema
    #[arg(long)]
    json: bool,

    /// How long to wait for the start, for each list and for each call
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,

    #[command(flatten)]
    target: TargetFlags,
}

const EXAMPLES: &str = "\
Examples:
  casewise server check -- node server.js
  casewise server check --full --env API_KEY -- python server.py
  casewise server check --json --url http://localhost:3000/mcp --header-env Authorization=AUTH

Exit codes: 0 the check passed, 1 it failed, 2 bad usage.";

impl Check {
    pub fn run(self) -> Result<Exit, Failure> {
        let check = casewise_probe::Check { full: self.full, timeout: self.timeout };
        let found = check.run(&self.target.target()?, interrupt::watch());
        let text = if self.json { format!("{:#}\n", found.to_json()) } else { found.to_string() };
        report::result(&text)?;
        Ok(match (found.is_success(), found.is_cancelled()) {
            (true, _) => Exit::Fine,
            (false, true) => Exit::Interrupted,
            (false, false) => Exit::CheckFailed,
        })
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("give a number of seconds above 0")
}
