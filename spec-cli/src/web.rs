//! `casewise web`.

use std::io;
use std::path::{Path, PathBuf};

use casewise_web::{ModelOptions, Page, RunOptions, Setup, Signs, WriteOptions};
use clap::{Args, Subcommand};

use crate::exit::{Exit, Failure};
use crate::{flags, interrupt, report};

/// Crawl a web page, write tests for it, and run them
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Web {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  casewise web crawl http://localhost:3000/sign-up   Its inputs, buttons and links
  casewise web write http://localhost:3000/sign-up   Boundary tests for its form
  casewise web run                                   Run them, which submits the form

Settings:
  CASEWISE_PYTHON       A Python with playwright and pytest
  CASEWISE_CHROMIUM     The browser
  CASEWISE_WEB_TIMEOUT  Seconds that a page may take [default: 20]";

const WRITE_EXAMPLES: &str = "\
Running the tests submits the form, once for each case. Use a server for testing.

Examples:
  casewise web write http://localhost:3000/sign-up
  casewise web write http://localhost:3000/login \"a wrong password shows: Access denied\"
  casewise web write page.json --form billing --success url=/thanks --refusal selector=.error";

#[derive(Subcommand)]
enum Command {
    /// Print the inputs, buttons and links of the rendered page as JSON
    #[command(after_help = "Example:\n  casewise web crawl http://localhost:3000/ > page.json")]
    Crawl {
        /// The page's address
        url: String,

        #[command(flatten)]
        login: Login,
    },
    /// Write pytest and Playwright tests for a page, in generated_tests
    #[command(after_help = WRITE_EXAMPLES)]
    Write(Box<Write>),
    /// Run the tests, which submits their form, and write a report; exit 1 if one fails
    #[command(after_help = "Example:\n  casewise web run generated_tests/test_sign_up.py")]
    Run(Run),
}

#[derive(Args)]
struct Login {
    /// A Playwright storage state, for a page behind a login
    #[arg(long, value_name = "FILE")]
    storage_state: Option<PathBuf>,
}

#[derive(Args)]
struct Place {
    /// The folder that holds generated_tests and test_results
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    output_dir: PathBuf,

    /// Show the browser while the tests run
    #[arg(long)]
    show_browser: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Model (its key is GROQ_API_KEY, in the environment or .env)")]
struct Model {
    /// The base URL of an OpenAI-compatible endpoint [default: CASEWISE_MODEL_URL, or Groq's]
    #[arg(long, value_name = "URL")]
    model_url: Option<String>,

    /// The model's name [default: CASEWISE_MODEL, or openai/gpt-oss-120b]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,

    /// How long to wait for a reply [default: CASEWISE_MODEL_TIMEOUT, or 60]
    #[arg(long, value_name = "SECONDS")]
    model_timeout: Option<u64>,
}

impl Model {
    fn add_to(&self, setup: &Setup) -> Setup {
        let (url, name) = (self.model_url.clone(), self.model.clone());
        setup.clone().with_model(ModelOptions { url, name, timeout: self.model_timeout })
    }
}

#[derive(Args)]
struct Write {
    /// The page's address, or a file with its crawl; - is standard input
    page: String,

    /// What to test, in plain English, for a model to plan [default: a form's boundaries]
    instruction: Option<String>,

    /// Which form: its number, id, name or heading [default: the largest]
    #[arg(long)]
    form: Option<String>,

    /// What success looks like: text=, url=, selector= or status=. All that are given must hold
    #[arg(long, value_name = "SIGN", value_parser = flags::word::<Signs>)]
    success: Vec<Signs>,

    /// What refusal looks like, in the same way
    #[arg(long, value_name = "SIGN", value_parser = flags::word::<Signs>)]
    refusal: Vec<Signs>,

    /// Count the browser's own validation as a refusal
    #[arg(long)]
    trust_browser: bool,

    /// Replace the test file even if it was edited, and forget its signs
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    login: Login,

    #[command(flatten)]
    place: Place,

    #[command(flatten)]
    model: Model,
}

#[derive(Args)]
struct Run {
    /// The file to run [default: the one written last]
    test_file: Option<PathBuf>,

    /// Do not open the report
    #[arg(long)]
    no_open: bool,

    #[command(flatten)]
    place: Place,

    #[command(flatten)]
    model: Model,
}

impl Web {
    pub fn run(self) -> Result<Exit, Failure> {
        // Read first, since Ctrl-C would no longer end a wait for standard input.
        let saved = match &self.command {
            Command::Write(write) => write.saved_page()?,
            _ => None,
        };
        let monitor = interrupt::watch();
        let setup = Setup::new(monitor.clone());
        let result = match self.command {
            Command::Crawl { url, login } => crawl(&setup, &url, &login),
            Command::Write(write) => write.run(&setup, saved),
            Command::Run(run) => run.run(&setup),
        };
        result.map_err(|failure| match monitor.should_stop() {
            true => Failure { exit: Exit::Interrupted, ..failure },
            false => failure,
        })
    }
}

fn crawl(setup: &Setup, url: &str, login: &Login) -> Result<Exit, Failure> {
    let page = casewise_web::crawl(setup, url, login.storage_state.as_deref())?;
    for warning in &page.warnings {
        report::note(format_args!("warning: {warning}"));
    }
    report::result(&format!("{:#}\n", page.to_json()))?;
    Ok(Exit::Fine)
}

impl Write {
    /// None if the page is given by its address.
    fn saved_page(&self) -> Result<Option<Page>, Failure> {
        let path = Path::new(&self.page);
        let text = if self.page == "-" {
            io::read_to_string(io::stdin()).map_err(|cause| {
                Failure::new(format!("cannot read standard input: {cause}"), "pipe a crawl in")
            })?
        } else if self.page.contains(':') && !path.exists() {
            return Ok(None);
        } else {
            casewise::plumbing::read_text(path)?
        };
        Ok(Some(Page::from_json(&text)?))
    }

    fn run(self, setup: &Setup, saved: Option<Page>) -> Result<Exit, Failure> {
        let options = WriteOptions {
            output_dir: self.place.output_dir,
            instruction: self.instruction,
            form: self.form,
            success: all(self.success)?,
            refusal: all(self.refusal)?,
            trust_browser: self.trust_browser.then_some(true),
            show_browser: self.place.show_browser,
            force: self.force,
        };
        let login = self.login.storage_state;
        let mut page = match saved {
            Some(page) => page,
            None => casewise_web::crawl(setup, &self.page, login.as_deref())?,
        };
        page.storage_state = login.map(|path| path.display().to_string()).or(page.storage_state);
        let written = casewise_web::write(&self.model.add_to(setup), &page, &options)?;
        report::note(&written);
        report::result(&format!("{}\n", written.test_file.display()))?;
        Ok(Exit::Fine)
    }
}

fn all(signs: Vec<Signs>) -> Result<Option<Signs>, Failure> {
    let is_given = !signs.is_empty();
    let all = signs.into_iter().try_fold(Signs::default(), Signs::and)?;
    Ok(is_given.then_some(all))
}

impl Run {
    fn run(self, setup: &Setup) -> Result<Exit, Failure> {
        let Place { output_dir, show_browser } = self.place;
        let options = RunOptions { output_dir, test_file: self.test_file, show_browser };
        let outcome = casewise_web::run(&self.model.add_to(setup), &options)?;
        report::result(&outcome.to_string())?;
        if !self.no_open {
            outcome.open_on_desktop();
        }
        Ok(if outcome.passed { Exit::Fine } else { Exit::CheckFailed })
    }
}
