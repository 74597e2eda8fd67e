//! `casewise mcp`.

use std::io::{self, IsTerminal};

use clap::{Args, ValueEnum};

use crate::exit::{Exit, Failure};
use crate::report;

/// Serve Casewise to an AI assistant, over MCP on standard input and output
#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub struct Mcp {
    /// The sets of tools to offer, with commas between them
    #[arg(long, value_name = "SETS", value_delimiter = ',', default_value = "generator")]
    tools: Vec<ToolSet>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum ToolSet {
    Generator,
}

const EXAMPLE: &str = r#"Example, in an MCP client's settings:
  {"mcpServers": {"casewise": {"command": "casewise", "args": ["mcp"]}}}"#;

impl Mcp {
    pub fn run(self) -> Result<Exit, Failure> {
        log::debug!("serving {:?}", self.tools);
        if io::stdin().is_terminal() {
            report::note(
                "Waiting for an MCP client. `casewise mcp --help` shows how to set one up.",
            );
        }
        casewise_mcp::serve_stdio().map_err(|error| {
            let hint = "an MCP client must start this command; `casewise mcp --help` shows how";
            Failure::new(format!("the MCP session failed: {error}"), hint)
        })?;
        Ok(Exit::Fine)
    }
}
