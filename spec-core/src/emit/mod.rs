//! Writes a suite out, with one file here for each format.

mod json;
mod stamp;

use crate::error::Error;
use crate::suite::Suite;

keywords! {
    /// What to write a suite as.
    pub enum Format("a format") {
        /// TypeScript tests for Vitest.
        Vitest = "vitest",
        /// TypeScript tests for Jest.
        Jest = "jest",
        /// Python tests.
        Pytest = "pytest",
        /// Rust tests.
        Rust = "rust",
        /// The cases and their coverage, for programs.
        Json = "json",
        /// A table, with commas.
        Csv = "csv",
        /// A table, with tabs.
        Tsv = "tsv",
        /// A table, for people.
        Markdown = "markdown",
    }
}

impl Suite {
    /// The suite as the text of one file.
    pub fn emit(&self, format: Format) -> Result<String, Error> {
        match format {
            Format::Vitest | Format::Jest | Format::Pytest | Format::Rust => {
                Err(Error::plain(format!("there is no emitter for {format} yet"), ""))
            }

            Format::Json => Ok(json::emit(self)),

            Format::Csv | Format::Tsv | Format::Markdown => {
                Err(Error::plain(format!("there is no table writer for {format} yet"), ""))
            }
        }
    }
}
