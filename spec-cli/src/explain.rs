//! `casewise explain`.

use clap::Args;

use crate::exit::{Exit, Failure};

/// Name the values that make tests fail
#[derive(Args)]
pub struct Explain {}

impl Explain {
    pub fn run(self) -> Result<Exit, Failure> {
        Err(Failure::new("`casewise explain` is not built yet", "see `casewise --help`"))
    }
}
