//! `casewise server check`.

use std::time::Duration;

use casewise_probe::Connection;
use clap::Args;

use crate::exit::{Exit, Failure};
use crate::target::TargetFlags;
use crate::{interrupt, report};

/// Connect to an MCP server, and list what it offers
#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    target: TargetFlags,
}

impl Check {
    pub fn run(self) -> Result<Exit, Failure> {
        let timeout = Duration::from_secs(30);
        let opened = Connection::open(&self.target.target()?, timeout, interrupt::watch());
        let mut connection = opened.map_err(casewise::Error::from)?;
        let tools =
            connection.list_tools(timeout).map_err(|error| Failure::new(error, "fix it"))?;
        report::result(&format!("{} tools\n", tools.len()))?;
        Ok(Exit::Fine)
    }
}
