//! `casewise pict`, which takes PICT's options and prints what PICT prints.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use casewise::read::PictSyntax;
use casewise::{Options, Spec, Strength, Suite, Table};
use clap::Args;

use crate::exit::{Exit, Failure};
use crate::{flags, progress, report};

/// Stand in for PICT in a script
#[derive(Args)]
#[command(after_help = OPTIONS)]
pub struct Pict {
    /// A PICT model
    model: PathBuf,

    /// PICT's options, each after / or -
    #[arg(allow_hyphen_values = true, trailing_var_arg = true, value_name = "PICT_OPTION")]
    options: Vec<OsString>,
}

const OPTIONS: &str = "\
PICT's options:
  /o:N, /o:max  Strength, from 1 to 6, or every combination [default: 2]
  /d:C          What separates values: a character, tab or space [default: ,]
  /a:C          What separates aliases: a character, tab or space [default: |]
  /n:C          What marks a negative value [default: ~]
  /e:FILE       Rows to start from
  /r, /r:N      Pick another suite, at random or by its seed
  /c            Letter case counts in names and comparisons
  /s            Print counts and the time instead of the rows
  /f:json       Print JSON instead of text

Example:
  casewise pict model.txt /o:3 > cases.tsv";

const LETTERS: &str = "odanercsf";

#[derive(Default)]
struct Settings {
    syntax: PictSyntax,
    strength: Option<Strength>,
    seed_rows: Option<PathBuf>,
    seed: Option<u64>,
    wants_statistics: bool,
    wants_json: bool,
}

impl Pict {
    pub fn run(self) -> Result<Exit, Failure> {
        let start = Instant::now();
        if self.model.to_str().is_some_and(|it| it == "/?" || split(it).is_some())
            && !self.model.exists()
        {
            let message = format!("`{}` is an option, not a model", self.model.display());
            return Err(Failure::new(message, "put the model first; --help lists the options"));
        }
        let settings = self.settings()?;
        let spec = Spec::from_pict(&self.model, settings.syntax.allowing_unknown_values())?;
        let table = settings.seed_rows.as_ref().map(Table::from_path).transpose()?;
        let mut options = Options::default();
        if let Some(strength) = settings.strength {
            options = options.strength(strength);
        }
        if let Some(seed) = settings.seed {
            report::note(format_args!("Used seed: {seed}"));
            options = options.seed(seed);
        }
        let suite = progress::watch(options, |options| match &table {
            Some(table) => spec.extend(table, options),
            None => spec.generate(options),
        })?;
        report::warnings(suite.warnings());
        report::result(&if settings.wants_statistics {
            statistics(&suite, start.elapsed())
        } else if settings.wants_json {
            casewise::emit::pict_json(&suite)
        } else {
            casewise::emit::pict_text(&suite)?
        })?;
        Ok(Exit::Fine)
    }

    fn settings(&self) -> Result<Settings, Failure> {
        let mut settings = Settings::default();
        let mut seen = String::new();
        for option in &self.options {
            let refuse = |hint: &str| {
                Failure::new(format!("cannot use the option `{}`", option.display()), hint)
            };
            let (letter, value) = option.to_str().and_then(split).ok_or_else(|| {
                refuse("after the model come /o, /d, /a, /n, /e, /r, /c, /s and /f; see --help")
            })?;
            if seen.contains(letter) {
                return Err(refuse(&format!("give /{letter} only once")));
            }
            seen.push(letter);
            settings.set(letter, value).map_err(|hint| refuse(&hint))?;
        }
        Ok(settings)
    }
}

/// The letter of `/o:3` or `-C`, in lower case, and its value.
fn split(option: &str) -> Option<(char, Option<&str>)> {
    let mut characters = option.strip_prefix(['/', '-'])?.chars();
    let letter = characters.next()?.to_ascii_lowercase();
    let value = match characters.as_str() {
        "" => None,
        rest => Some(rest.strip_prefix(':')?),
    };
    LETTERS.contains(letter).then_some((letter, value))
}

impl Settings {
    /// A failure is the hint on how to write the option.
    fn set(&mut self, letter: char, value: Option<&str>) -> Result<(), String> {
        match (letter, value) {
            ('o', Some("max")) => self.strength = Some(Strength::All),
            ('o', _) => {
                let strength = value.and_then(|number| flags::word(number).ok());
                self.strength = Some(strength.ok_or("write /o:1 to /o:6, or /o:max")?);
            }
            ('d', _) => self.syntax = self.syntax.value_separator(character(letter, value)?),
            ('a', _) => self.syntax = self.syntax.alias_separator(character(letter, value)?),
            ('n', _) => self.syntax = self.syntax.negative_prefix(character(letter, value)?),
            ('e', Some(path)) if !path.is_empty() => self.seed_rows = Some(path.into()),
            ('e', _) => return Err("write /e:FILE".into()),
            ('r', None) => self.seed = Some(seed_from_clock()),
            ('r', Some(seed)) => {
                self.seed = Some(seed.parse().or(Err("write /r, or /r:N with a whole number"))?);
            }
            ('c', None) => self.syntax = self.syntax.case_sensitive(),
            ('s', None) => self.wants_statistics = true,
            ('f', Some(format @ ("json" | "text"))) => self.wants_json = format == "json",
            ('f', _) => return Err("write /f:json or /f:text".into()),
            _ => return Err(format!("write /{letter}, which takes no value")),
        }
        Ok(())
    }
}

fn character(letter: char, value: Option<&str>) -> Result<char, String> {
    match value.unwrap_or_default() {
        "tab" => Ok('\t'),
        "space" => Ok(' '),
        text => {
            text.parse().or(Err(format!("write /{letter}:C, with one character, tab or space")))
        }
    }
}

/// Has 16 bits, as PICT's seeds do.
fn seed_from_clock() -> u64 {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    u64::from(now.subsec_micros() % (1 << 16))
}

fn statistics(suite: &Suite, time: Duration) -> String {
    let (combinations, rows) = (suite.coverage().required(), suite.cases().len());
    let seconds = time.as_secs();
    let time = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    format!("Combinations:   {combinations}\nGenerated tests:{rows}\nGeneration time:{time}\n")
}
