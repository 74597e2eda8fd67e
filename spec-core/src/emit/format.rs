//! The formats.

keywords! {
    /// What to write a suite as.
    pub enum Format("a format") {
        /// TypeScript or JavaScript tests for Vitest.
        Vitest = "vitest",
        /// TypeScript or JavaScript tests for Jest.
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
        /// The valid cases, as a matrix for GitHub Actions.
        Github = "github",
    }
}
