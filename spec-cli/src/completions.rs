//! `casewise completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::exit::{Exit, Failure};
use crate::{Cli, report};

/// Print a shell's completion script
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    shell: Shell,
}

const EXAMPLES: &str = "\
Examples:
  source <(casewise completions bash)                                In ~/.bashrc
  source <(casewise completions zsh)                                 In ~/.zshrc, after compinit
  casewise completions fish | source                                 In config.fish
  casewise completions powershell | Out-String | Invoke-Expression   In $PROFILE";

impl Completions {
    pub fn run(self) -> Result<Exit, Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "casewise", &mut script);
        report::result(&String::from_utf8_lossy(&script))?;
        Ok(Exit::Fine)
    }
}
