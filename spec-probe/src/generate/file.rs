//! Writes a generated suite to disk, without losing anyone's edits.

use std::path::{Path, PathBuf};

use casewise::Error;
use casewise::error::error;
use casewise::output::{force_text, refuse_read_only};
use casewise::read::read_text;

use super::text::is_unedited;
use crate::suite::has_json_name;

/// Where a generated suite goes.
pub struct SuiteFile {
    path: PathBuf,
    is_forced: bool,
}

impl SuiteFile {
    /// Fails where [`write`](SuiteFile::write) would refuse, so that no server is started in vain.
    pub fn new(path: &Path, is_forced: bool) -> Result<SuiteFile, Error> {
        if !has_json_name(path) {
            let message = format!("`casewise test` would not read {}", path.display());
            return Err(error(message, "end the name in .json"));
        }
        let file = SuiteFile { path: path.to_owned(), is_forced };
        file.protect()?;
        Ok(file)
    }

    /// Without force, it replaces only an empty file, or a generated suite that was not edited.
    pub fn write(&self, text: &str) -> Result<(), Error> {
        self.protect()?;
        force_text(&self.path, text)
    }

    fn protect(&self) -> Result<(), Error> {
        if self.is_forced {
            return Ok(());
        }
        refuse_read_only(&self.path)?;
        let is_replaceable = |old: String| old.trim().is_empty() || is_unedited(&old);
        if !self.path.is_file() || read_text(&self.path).is_ok_and(is_replaceable) {
            return Ok(());
        }
        let message =
            format!("{} was not written by Casewise, or was edited since", self.path.display());
        Err(error(message, "write to another file and compare, or replace this one with --force"))
    }
}
