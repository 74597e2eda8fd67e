//! How a command ends. Scripts rely on these codes.

use std::fmt;
use std::process::ExitCode;

use casewise::error::error;

/// The exit code of the process.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Fine = 0,
    /// `--check` found a difference, or `audit` a gap.
    CheckFailed = 1,
    /// Also for bad usage, as in clap.
    BadInput = 2,
    /// Ctrl-C came before there was a complete suite. Shells give this code for SIGINT.
    Interrupted = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> ExitCode {
        ExitCode::from(exit as u8)
    }
}

/// Why a command could not do its job.
#[derive(Debug)]
pub struct Failure {
    pub exit: Exit,
    pub text: String,
}

impl Failure {
    /// Bad input or usage.
    pub fn new(message: impl fmt::Display, hint: impl fmt::Display) -> Failure {
        error(message.to_string(), hint.to_string()).into()
    }
}

impl From<casewise::Error> for Failure {
    fn from(error: casewise::Error) -> Failure {
        Failure { exit: Exit::BadInput, text: error.to_string() }
    }
}
