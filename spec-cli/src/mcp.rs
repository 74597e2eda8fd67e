//! `casewise mcp`.

use std::io::{self, IsTerminal};
use std::path::{self, PathBuf};

use casewise_mcp::RunsSettings;
use clap::{Args, ValueEnum};

use crate::exit::{Exit, Failure};
use crate::runs::StoreFlags;
use crate::{interrupt, report};

/// Serve Casewise to an AI assistant, over MCP on standard input and output
#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub struct Mcp {
    /// The sets of tools to offer, with commas between them
    #[arg(long, value_name = "SETS", value_delimiter = ',', default_value = "generator")]
    tools: Vec<ToolSet>,

    /// A folder that paths may lead into, besides the client's roots; may be repeated
    #[arg(long, value_name = "FOLDER", value_parser = folder)]
    root: Vec<PathBuf>,

    /// Let the tool set `servers` start any local command that the assistant names
    #[arg(long)]
    #[cfg(feature = "servers")]
    allow_commands: bool,

    #[command(flatten)]
    store: StoreFlags,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum ToolSet {
    Generator,
    #[cfg(feature = "servers")]
    Servers,
    Runs,
    #[cfg(feature = "web")]
    Web,
}

impl From<ToolSet> for casewise_mcp::ToolSet {
    fn from(set: ToolSet) -> Self {
        match set {
            ToolSet::Generator => Self::Generator,
            #[cfg(feature = "servers")]
            ToolSet::Servers => Self::Servers,
            ToolSet::Runs => Self::Runs,
            #[cfg(feature = "web")]
            ToolSet::Web => Self::Web,
        }
    }
}

const EXAMPLE: &str = r#"Example, in an MCP client's settings:
  {"mcpServers": {"casewise": {"command": "casewise", "args": ["mcp", "--root", "/path/to/project"]}}}"#;

impl Mcp {
    pub fn run(self) -> Result<Exit, Failure> {
        log::debug!("serving {:?}", self.tools);
        if io::stdin().is_terminal() {
            report::note(
                "Waiting for an MCP client. `casewise mcp --help` shows how to set one up.",
            );
        }
        let settings = casewise_mcp::Settings {
            sets: self.tools.into_iter().map(Into::into).collect(),
            roots: self.root,
            #[cfg(feature = "servers")]
            servers: casewise_mcp::ServersSettings { allow_commands: self.allow_commands },
            runs: RunsSettings { location: self.store.location()? },
        };
        casewise_mcp::serve_stdio(settings, interrupt::watch()).map_err(|error| {
            let hint = "an MCP client must start this command; `casewise mcp --help` shows how";
            Failure::new(format!("the MCP session failed: {error}"), hint)
        })?;
        Ok(Exit::Fine)
    }
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    let folder = path::absolute(text).ok().filter(|path| path.is_dir());
    folder.ok_or("it is no folder; give a full path, since a client fills in no `~` or variable")
}
