//! `casewise engine`.

use std::io;

use clap::Args;

use crate::exit::{Exit, Failure};

/// Serve the Python and npm packages, which start this themselves
#[derive(Args)]
#[command(hide = true)]
pub struct Engine {}

impl Engine {
    pub fn run(self) -> Result<Exit, Failure> {
        // A pipe that breaks means that the tests have ended.
        let _ = casewise::inline::serve(io::stdin().lock(), io::stdout().lock());
        Ok(Exit::Fine)
    }
}
