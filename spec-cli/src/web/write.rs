//! `casewise web write`.

use std::io;
use std::path::Path;

use casewise_web::{Page, Setup, Signs, WriteOptions};
use clap::Args;

use super::flags::{Login, Model, Place};
use crate::exit::{Exit, Failure};
use crate::{flags, input, report};

/// Write pytest and Playwright tests for a page, in generated_tests
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Write {
    /// The page's address, or a file with its crawl; - is standard input
    page: String,

    /// What to test, in plain English, for a model to plan [default: a form's boundaries]
    instruction: Option<String>,

    /// Which form: its number, id, name or heading [default: the largest]
    #[arg(long)]
    form: Option<String>,

    /// A real value, as the ordinary one of the field of that name; repeat it for more
    #[arg(long, value_name = "NAME=VALUE", conflicts_with = "instruction")]
    example: Vec<String>,

    /// What success looks like: text=, url=, selector= or status=. All that are given must hold
    #[arg(long, value_name = "SIGN", value_parser = flags::word::<Signs>)]
    success: Vec<Signs>,

    /// What refusal looks like, in the same way
    #[arg(long, value_name = "SIGN", value_parser = flags::word::<Signs>)]
    refusal: Vec<Signs>,

    /// Count the browser's own validation as a refusal
    #[arg(long)]
    trust_browser: bool,

    /// Replace the test file and casewise_web.py even if they were edited, and forget the signs and examples
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    login: Login,

    #[command(flatten)]
    place: Place,

    #[command(flatten)]
    model: Model,
}

const EXAMPLES: &str = "\
Running the tests submits the form, once or more for each case. Use a server for testing.

Examples:
  casewise web write http://localhost:3000/sign-up
  casewise web write http://localhost:3000/login \"a wrong password shows: Access denied\"
  casewise web write page.json --form billing --success url=/thanks --refusal selector=.error";

impl Write {
    /// None if the page is given by its address.
    pub fn saved_page(&self) -> Result<Option<Page>, Failure> {
        let path = Path::new(&self.page);
        let text = if input::is_standard(path) {
            io::read_to_string(io::stdin()).map_err(|cause| {
                Failure::new(format!("cannot read standard input: {cause}"), "pipe a crawl in")
            })?
        } else if self.page.contains(':') && !path.exists() {
            return Ok(None);
        } else {
            casewise::read::read_text(path)?
        };
        Ok(Some(Page::from_json(&text)?))
    }

    pub fn run(self, setup: Setup, saved: Option<Page>) -> Result<Exit, Failure> {
        let setup = setup.with_model(self.model.options());
        let options = WriteOptions {
            output_dir: self.place.output_dir,
            instruction: self.instruction,
            form: self.form,
            storage_state: self.login.storage_state,
            success: Signs::all(self.success)?,
            refusal: Signs::all(self.refusal)?,
            trust_browser: self.trust_browser.then_some(true),
            examples: self.example,
            show_browser: self.place.show_browser,
            force: self.force,
        };
        let page = match saved {
            Some(page) => page,
            None => casewise_web::crawl(&setup, &self.page, options.storage_state.as_deref())?,
        };
        let written = casewise_web::write(&setup, &page, &options)?;
        report::note(&written);
        report::result(&format!("{}\n", written.test_file.display()))?;
        Ok(Exit::Fine)
    }
}
