//! `casewise completions`.

use casewise::{Effort, Format, Negatives};
use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command, ValueHint};
use clap_complete::Shell;

use crate::exit::{Exit, Failure};
use crate::report;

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
    pub fn run(self, cli: &Command) -> Result<Exit, Failure> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut offered(cli).version(env!("CARGO_PKG_VERSION")),
            "casewise",
            &mut script,
        );
        report::result(&String::from_utf8_lossy(&script))?;
        Ok(Exit::Fine)
    }
}

/// The command as a shell should offer it. clap's scripts would list hidden subcommands too.
fn offered(command: &Command) -> Command {
    let shown = command.get_subcommands().filter(|inner| !inner.is_hide_set());
    // Without clap's feature `string`, a name must live for ever.
    Command::new(&*command.get_name().to_owned().leak())
        .about(command.get_about().cloned().unwrap_or_default())
        .args(command.get_arguments().cloned().map(with_values))
        .groups(command.get_groups().cloned())
        .subcommands(shown.map(offered))
}

/// The library parses its own words, so clap knows nothing of them.
fn with_values(arg: Arg) -> Arg {
    let words: Vec<_> = match arg.get_id().as_str() {
        "format" => Format::ALL.iter().map(|word| word.as_str()).collect(),
        "effort" => Effort::ALL.iter().map(|word| word.as_str()).collect(),
        "negatives" => Negatives::ALL.iter().map(|word| word.as_str()).collect(),
        "strength" => vec!["1", "2", "3", "4", "5", "6", "all"],
        // Only with this hint does bash quote a name with spaces, and put a slash after a folder.
        _ if arg.get_value_hint() == ValueHint::AnyPath => {
            return arg.value_hint(ValueHint::FilePath);
        }
        _ => return arg,
    };
    arg.value_parser(PossibleValuesParser::new(words))
}
