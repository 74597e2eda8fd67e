//! `casewise web crawl`.

use casewise_web::Setup;
use clap::Args;

use super::flags::Login;
use crate::exit::{Exit, Failure};
use crate::report;

/// Print the inputs, buttons and links of the rendered page as JSON
#[derive(Args)]
#[command(after_help = "Example:\n  casewise web crawl http://localhost:3000/ > page.json")]
pub struct Crawl {
    /// The page's address
    url: String,

    #[command(flatten)]
    login: Login,
}

impl Crawl {
    pub fn run(self, setup: &Setup) -> Result<Exit, Failure> {
        let page = casewise_web::crawl(setup, &self.url, self.login.storage_state.as_deref())?;
        page.warnings().for_each(report::note);
        report::result(&format!("{:#}\n", page.to_json()))?;
        Ok(Exit::Fine)
    }
}
