//! The text of a generated suite, and its way to the disk.

use std::path::{Path, PathBuf};

use casewise::Error;
use casewise::plumbing::{error, read_text, write_text};
use serde_json::Value;

use super::GeneratedSuite;
use crate::suite::fingerprint::digest;

/// How deep values get a line for each entry: down to the keys of a case, or the tools' names.
const OPEN_DEPTH: usize = 3;
/// A deeper list is opened too, if it holds this many of the format's own entries.
const LONG_LIST: usize = 2;

/// Where a generated suite goes.
pub struct SuiteFile {
    path: PathBuf,
    is_forced: bool,
}

impl SuiteFile {
    /// Fails where [`write`](SuiteFile::write) would refuse, so that no server is started in vain.
    pub fn new(path: &Path, is_forced: bool) -> Result<SuiteFile, Error> {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            let message = format!("`casewise test` would not read {}", path.display());
            return Err(error(message, "end the name in .json"));
        }
        let file = SuiteFile { path: path.to_owned(), is_forced };
        file.protect()?;
        Ok(file)
    }

    /// Without force, it replaces only an empty file, or a generated suite that was not edited.
    pub fn write(&self, suite: &GeneratedSuite) -> Result<(), Error> {
        self.protect()?;
        write_text(&self.path, &suite.text)
    }

    fn protect(&self) -> Result<(), Error> {
        let is_replaceable = |old: String| old.trim().is_empty() || is_unedited(&old);
        if self.is_forced || !self.path.is_file() || read_text(&self.path).is_ok_and(is_replaceable)
        {
            return Ok(());
        }
        let message =
            format!("{} was not written by Casewise, or was edited since", self.path.display());
        Err(error(message, "write to another file and compare, or replace this one with --force"))
    }
}

/// The hash is of the values, so a formatter or new line ends do not count as an edit.
fn is_unedited(text: &str) -> bool {
    let Ok(mut suite) = serde_json::from_str::<Value>(text) else { return false };
    let additions = suite.get_mut("casewise").and_then(Value::as_object_mut);
    let stamp = additions.and_then(|additions| additions.shift_remove("generated"));
    stamp.is_some_and(|stamp| stamp == digest(&suite))
}

/// Stamps the suite with its own hash, and lays it out.
pub(super) fn write(mut suite: Value) -> String {
    let stamp = digest(&suite);
    if let Some(additions) = suite["casewise"].as_object_mut() {
        additions.shift_insert(1, "generated".into(), stamp.into());
    }
    lay_out("", &suite, 0) + "\n"
}

/// A case's operation takes one line, so that a diff shows an input whole.
fn lay_out(key: &str, value: &Value, depth: usize) -> String {
    let is_long = key == "assertions" && value.as_array().is_some_and(|it| it.len() >= LONG_LIST);
    let is_open = depth < OPEN_DEPTH || (depth == OPEN_DEPTH && is_long);
    let (open, close, entries): (_, _, Vec<_>) = match value {
        Value::Array(items) => {
            ('[', ']', items.iter().map(|item| lay_out("", item, depth + 1)).collect())
        }
        Value::Object(object) => {
            let entry = |(key, value): (&String, _)| {
                format!("{}: {}", Value::from(key.as_str()), lay_out(key, value, depth + 1))
            };
            ('{', '}', object.iter().map(entry).collect())
        }
        scalar => return scalar.to_string(),
    };
    if entries.is_empty() || !is_open {
        return format!("{open}{}{close}", entries.join(", "));
    }
    let indent = "  ".repeat(depth);
    format!("{open}\n{indent}  {}\n{indent}{close}", entries.join(&format!(",\n{indent}  ")))
}
