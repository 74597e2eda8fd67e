//! The formats, and the extensions that stand for them.

use std::path::Path;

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

impl Format {
    /// The format that a file's extension stands for. TypeScript stands for Vitest.
    #[doc(hidden)]
    pub fn from_path(path: impl AsRef<Path>) -> Option<Format> {
        Some(match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "ts" | "mts" | "cts" | "tsx" => Format::Vitest,
            "py" => Format::Pytest,
            "rs" => Format::Rust,
            "json" => Format::Json,
            "csv" => Format::Csv,
            "tsv" => Format::Tsv,
            "md" | "markdown" => Format::Markdown,
            _ => return None,
        })
    }
}
