//! Arguments that name a file, or `-` for standard input.

use std::io::{self, Read};
use std::path::Path;

use casewise::{Document, Table};

use crate::exit::Failure;

/// Ends an endless stream. The library has limits of its own.
const MOST_MEBIBYTES: usize = 256;

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn refuse_two_standard(spec: &Path, cases: &Path) -> Result<(), Failure> {
    if is_standard(spec) && is_standard(cases) {
        let message = "the spec and the cases cannot both come from standard input";
        return Err(Failure::new(message, "give a path for one of them"));
    }
    Ok(())
}

pub fn document(path: &Path) -> Result<Document, Failure> {
    if is_standard(path) {
        return Ok(Document::from_bytes(&standard_input()?)?);
    }
    Ok(Document::from_path(path)?)
}

pub fn table(path: &Path) -> Result<Table, Failure> {
    if is_standard(path) {
        return Ok(Table::from_bytes(&standard_input()?)?);
    }
    Ok(Table::from_path(path)?)
}

fn standard_input() -> Result<Vec<u8>, Failure> {
    let limit = MOST_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    io::stdin().take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| {
        Failure::new(format!("cannot read standard input: {error}"), "give a path instead of `-`")
    })?;
    if bytes.len() > limit {
        let message = format!("standard input is longer than the limit of {MOST_MEBIBYTES} MiB");
        return Err(Failure::new(message, "check what is piped in"));
    }
    Ok(bytes)
}
