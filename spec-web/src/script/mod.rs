//! The text of written test files.
//!
//! A file has a stamp, a comment, imports, settings, the table of its elements, its own data,
//! the support code, and its tests.

mod imports;
pub(crate) mod key;
pub(crate) mod literal;
pub(crate) mod stamp;
mod table;

use imports::Imports;
use serde_json::json;
pub(crate) use table::{Entry, Table};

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
#[derive(Default)]
pub(crate) struct Script {
    /// What the file is for. It becomes comments, so any text is safe.
    pub about: String,
    pub table: Table,
    /// Python that defines constants.
    pub data: String,
    /// Python modules, each with its imports at the top. The tests come in the last.
    pub modules: Vec<String>,
}

impl Script {
    /// The file, with its stamp.
    pub fn render(&self, target: &Target) -> String {
        let mut imports = Imports::default();
        let modules = PREAMBLE.into_iter().chain(self.modules.iter().map(String::as_str));
        let bodies: Vec<_> = modules.map(|module| imports.take_from(module)).collect();
        let Target { url, storage_state, show_browser } = target;
        let settings = [
            literal::assignment("URL", &json!(url)),
            literal::assignment("STORAGE_STATE", &json!(storage_state)),
            literal::assignment("SHOW_BROWSER", &json!(show_browser)),
        ];
        let head = [
            format!("#\n{}# fmt: off\n# isort: skip_file\n{imports}", comment(&self.about)),
            settings.concat(),
            self.table.render(),
            self.data.clone(),
        ];
        let head: Vec<_> = head.iter().map(|part| part.trim_end()).collect();
        let code = format!("{}\n\n\n{}\n", head.join("\n\n").trim_end(), bodies.join("\n\n\n"));
        stamp::add("#", &code)
    }
}

/// Lines of `#` comments. Nothing in the text can end them, or look like the table's markers.
fn comment(text: &str) -> String {
    let line = |line: &str| {
        let plain =
            line.replace(casewise::emit::is_invisible, " ").replace("casewise:", "casewise ");
        format!("{}\n", format!("# {plain}").trim_end())
    };
    text.lines().map(line).collect()
}
