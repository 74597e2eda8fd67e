//! Arguments that name a file, or `-` for standard input.

use std::io::{self, Read};
use std::path::Path;

use casewise::Spec;

use crate::exit::Failure;

/// One byte past the library's limit, so that an endless stream is refused like a large file.
const MOST_SPEC_BYTES: u64 = (16 << 20) + 1;

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn spec(path: &Path) -> Result<Spec, Failure> {
    let spec = if is_standard(path) {
        Spec::from_bytes(&standard_input(MOST_SPEC_BYTES)?)?
    } else {
        Spec::from_path(path)?
    };
    log::debug!("read the spec {} from {}", spec.name(), path.display());
    Ok(spec)
}

fn standard_input(limit: u64) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    io::stdin().take(limit).read_to_end(&mut bytes).map_err(|error| {
        Failure::new(format!("cannot read standard input: {error}"), "give a path instead of `-`")
    })?;
    Ok(bytes)
}
