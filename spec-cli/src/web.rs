//! `casewise web`.

use clap::Args;

use crate::exit::{Exit, Failure};

/// Crawl a web page, write tests for it, and run them
#[derive(Args)]
pub struct Web {}

impl Web {
    pub fn run(self) -> Result<Exit, Failure> {
        Err(Failure::new("`casewise web` is not built yet", "see `casewise --help`"))
    }
}
