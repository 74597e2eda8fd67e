//! The flags that name an MCP server.

use std::ffi::OsString;

use casewise::Error;
use casewise::error::error;
use casewise_probe::Target;
use clap::Args;

/// They are checked here and not by clap, since `casewise test` has its own exit code for usage.
#[derive(Args)]
#[command(next_help_heading = "The server")]
#[group(skip)]
pub struct TargetFlags {
    /// The server's Streamable HTTP endpoint
    #[arg(long, value_name = "URL")]
    url: Option<String>,

    /// The program that serves on standard input and output; the same as `-- EXE`
    #[arg(long, value_name = "EXE")]
    command: Option<OsString>,

    /// An argument for --command; repeat it for more
    #[arg(long = "arg", value_name = "ARG", allow_hyphen_values = true)]
    arguments: Vec<OsString>,

    /// Pass this environment variable to the command, and hide its value in all output
    #[arg(long, value_name = "NAME")]
    pub env: Vec<String>,

    /// Send this header to the URL, with the value of the environment variable VAR
    #[arg(long, value_name = "HEADER=VAR")]
    header_env: Vec<String>,

    /// The command that starts the server, with its arguments
    #[arg(last = true, value_name = "CMD")]
    command_line: Vec<OsString>,
}

impl TargetFlags {
    pub fn target(&self) -> Result<Target, Error> {
        const WAYS: &str = "give one of `--url URL`, `-- CMD ARGS…` and `--command EXE`";
        if self.command.is_none() && !self.arguments.is_empty() {
            return Err(error(
                "--arg needs --command",
                "add it, or put the whole command after `--`",
            ));
        }
        let mut target = match (&self.url, &self.command, self.command_line.split_first()) {
            (Some(url), None, None) => Target::url(url)?,
            (None, Some(program), None) => Target::command(program, &self.arguments),
            (None, None, Some((program, arguments))) => Target::command(program, arguments),
            (None, None, None) => return Err(error("no server is named", WAYS)),
            _ => return Err(error("more than one server is named", WAYS)),
        };
        for name in &self.env {
            target.pass_env(name)?;
        }
        for header in &self.header_env {
            target.pass_header(header)?;
        }
        Ok(target)
    }
}
