//! The text of written test files.
//!
//! A file has a stamp, a docstring, imports, settings, the table of its elements, its own data,
//! the support code, and its tests.

mod imports;
pub(crate) mod literal;
pub(crate) mod stamp;
pub(crate) mod table;

use imports::Imports;
use serde_json::json;
pub(crate) use table::Table;

/// The modules that every file carries. They give its tests `page`, `find` and `TIMEOUT`.
const PREAMBLE: [&str; 4] = [
    include_str!("../../python/browser.py"),
    include_str!("../../python/preamble.py"),
    include_str!("../../python/identity.py"),
    concat!("CRAWL_SCRIPT = r'''\n", include_str!("../../python/crawl.js"), "'''"),
];

/// Where and how a file's tests open their page.
pub(crate) struct Target {
    pub url: String,
    /// Absolute, or from the test file's folder.
    pub storage_state: Option<String>,
    pub show_browser: bool,
}

/// A test file, in parts.
pub(crate) struct Script<'a> {
    /// What the file is for. It becomes comments, so any text is safe.
    pub about: &'a str,
    pub target: &'a Target,
    pub table: &'a Table,
    /// Python that defines constants.
    pub data: &'a str,
    /// Python modules, each with its imports at the top. The tests come in the last.
    pub modules: &'a [&'a str],
}

impl Script<'_> {
    /// The file, with its stamp.
    pub fn render(&self) -> String {
        let mut imports = Imports::default();
        let modules = PREAMBLE.iter().chain(self.modules);
        let bodies: Vec<_> = modules.map(|module| imports.take_from(module)).collect();
        let Target { url, storage_state, show_browser } = self.target;
        let settings = [
            literal::assignment("URL", &json!(url)),
            literal::assignment("STORAGE_STATE", &json!(storage_state)),
            literal::assignment("SHOW_BROWSER", &json!(show_browser)),
        ];
        let head = [
            format!("#\n{}# fmt: off\n# isort: skip_file\n{imports}", comment(self.about)),
            settings.concat(),
            self.table.render(),
            self.data.to_owned(),
        ];
        let head: Vec<_> = head.iter().map(|part| part.trim_end()).collect();
        let code = format!("{}\n\n\n{}\n", head.join("\n\n").trim_end(), bodies.join("\n\n\n"));
        stamp::add("#", &code)
    }
}

/// Lines of `#` comments. Nothing in the text can end them, or look like the table's markers.
pub(crate) fn comment(text: &str) -> String {
    let line = |line: &str| {
        let plain = line.replace(literal::is_unprintable, " ").replace("casewise:", "casewise ");
        format!("{}\n", format!("# {plain}").trim_end())
    };
    text.lines().map(line).collect()
}
