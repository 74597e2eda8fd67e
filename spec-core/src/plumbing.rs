//! What Casewise's other crates share with the library, so that they read, write and report alike.
//!
//! None of it is for users: it may change in any release. So may the methods marked `doc(hidden)`.

use std::ops::Range;
use std::path::Path;

pub use crate::emit::{is_invisible, macro_support, pict_json, pict_text, python_string};
#[cfg(feature = "_output")]
pub use crate::explain::pairs::{PairState, Pairs, pairs};
pub use crate::explain::{FileReader, Reported, explain_run};
#[cfg(all(feature = "_output", feature = "schema"))]
pub use crate::output::Outputs;
#[cfg(feature = "_output")]
pub use crate::output::{Output, confine, is_same_place, is_stream, resolve, unwritable};
pub use crate::read::PictSyntax;
pub use crate::value::short_hash;

use crate::error::{self, Error, Note, Source};

/// A mistake that has no place in a file.
pub fn error(message: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::plain(message, hint)
}

/// A mistake in these bytes of a file's text, shown with its line.
pub fn error_at(file: &Path, text: &str, bytes: Range<usize>, message: &str, hint: &str) -> Error {
    let source = Source { name: Some(file.display().to_string()), text: text.into() };
    Note::error(bytes.into(), message, hint).into_error(&source)
}

/// A hint that names the nearest candidate, or else lists them.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    error::suggest(word, candidates)
}

/// Reads up to 256 MiB of UTF-8, or of UTF-16 with a byte-order mark.
#[cfg(feature = "_output")]
pub fn read_text(path: &Path) -> Result<String, Error> {
    crate::read::read_text(path)
}

/// Writes a file whole or not at all, unless it is read-only. It keeps its permissions, and missing
/// folders are made.
#[cfg(feature = "_output")]
pub fn write_text(path: &Path, text: &str) -> Result<(), Error> {
    refuse_read_only(path)?;
    force_text(path, text)
}

/// Like [`write_text`], for `--force`: it replaces a read-only file too.
#[cfg(feature = "_output")]
pub fn force_text(path: &Path, text: &str) -> Result<(), Error> {
    crate::output::File::locate(path)?.stage(text)?.commit()
}

/// Fails where [`write_text`] would refuse, so that no work is done in vain.
#[cfg(feature = "_output")]
pub fn refuse_read_only(path: &Path) -> Result<(), Error> {
    if crate::output::File::locate(path).is_ok_and(|file| file.is_read_only()) {
        let message = format!("{} is read-only", path.display());
        return Err(error(message, "write to another file, or make this one writable"));
    }
    Ok(())
}
