//! Results on standard output, and everything else on standard error.
//!
//! `println!` and `eprintln!` panic on a closed pipe, so nothing in this crate uses them.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::time::Instant;

use casewise::Diagnostic;

use crate::exit::{Exit, Failure};

/// Prints a command's result. A reader that has seen enough, like `head`, is no failure.
pub fn result(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Failure::new(
            format!("cannot write to standard output: {error}"),
            "check where it leads",
        )),
        _ => Ok(()),
    }
}

/// Prints a line for people.
pub fn note(text: impl Display) {
    // Where standard error fails, there is nowhere left to say so.
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

pub fn warnings(warnings: &[Diagnostic]) {
    for warning in warnings {
        note(format_args!("{warning}\n"));
    }
}

pub fn failure(failure: Failure) -> Exit {
    note(failure.text);
    failure.exit
}

/// Turns the log on if `DEBUG=1`. Other values belong to other programs, like Node's `debug`.
pub fn start_log() {
    if std::env::var_os("DEBUG").is_some_and(|value| value == "1")
        && log::set_logger(Box::leak(Box::new(Log { start: Instant::now() }))).is_ok()
    {
        log::set_max_level(log::LevelFilter::Debug);
    }
}

struct Log {
    start: Instant,
}

impl log::Log for Log {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("casewise")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            let seconds = self.start.elapsed().as_secs_f64();
            note(format_args!("[{seconds:.3}s {}] {}", record.target(), record.args()));
        }
    }

    fn flush(&self) {}
}
