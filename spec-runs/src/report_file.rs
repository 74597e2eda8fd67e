//! Tells the kinds of files of results apart, by their content.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use casewise::Error;
use casewise::error::error;

use crate::store::read_graph_file;
use crate::{Run, RunnerReport, jest, junit};

/// Reads a runner's report or a recorded run.
pub fn read_results(path: &Path) -> Result<Run, Error> {
    // A pipe can be read only once, and a store is never one.
    let mut start = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(8192).read_to_end(&mut start));
    }
    let start = String::from_utf8_lossy(&start);
    let first =
        start.trim_start_matches('\u{feff}').trim_start().lines().next().unwrap_or_default();
    if first.starts_with('{') && !start.contains("numTotalTests") {
        if first.contains(r#""type""#) {
            return read_graph_file(path);
        }
        return Err(error(
            format!("{} is neither JUnit XML nor a recorded run, nor Jest's JSON", path.display()),
            "give the file that the test runner wrote",
        ));
    }
    read_report(path).map(|report| report.run)
}

/// Reads JUnit XML, or Jest's JSON.
pub fn read_report(path: &Path) -> Result<RunnerReport, Error> {
    let text = casewise::read::read_text(path)?;
    match text.trim_start().starts_with('{') {
        true => Ok(RunnerReport { run: jest::parse(&text, path)?, warnings: Vec::new() }),
        false => junit::parse(&text, path),
    }
}
