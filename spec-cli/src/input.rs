//! Arguments that name a file, or `-` for standard input.

use std::io::{self, Read};
use std::path::Path;

use casewise::{Document, Error, Table};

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

/// What a command will do with a function, where its source is one.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "code"), expect(dead_code, reason = "no source is a function"))]
pub struct Purpose<'a> {
    /// The file that its tests go to.
    pub output: Option<&'a Path>,
    /// What comes out leads to calls of it, and `--force` was not given.
    pub refuses_danger: bool,
}

pub fn document(path: &Path, purpose: Purpose) -> Result<Document, Failure> {
    if is_standard(path) {
        return Ok(Document::from_bytes(&standard_input()?)?);
    }
    Ok(function(path, purpose).unwrap_or_else(|| Document::from_path(path))?)
}

#[cfg(feature = "code")]
fn function(path: &Path, purpose: Purpose) -> Option<Result<Document, Error>> {
    use casewise_code::{Address, Danger};
    let danger = if purpose.refuses_danger { Danger::Refuse("add --force") } else { Danger::Warn };
    let tests = purpose.output.and_then(Path::parent).unwrap_or(Path::new(""));
    Some(Address::parse(path)?.read(tests, danger))
}

#[cfg(not(feature = "code"))]
fn function(path: &Path, _: Purpose) -> Option<Result<Document, Error>> {
    let (file, _) = path.to_str()?.rsplit_once(':').filter(|_| !path.exists())?;
    let message = "this build cannot read a function as a source";
    let error = casewise::error::error(message, "install Casewise with the feature `code`");
    Path::new(file).is_file().then_some(Err(error))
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
