//! The text of written test files.
//!
//! A file has a stamp, a comment, the lines that load its support code, settings, the table of its
//! elements, and its tests.

mod imports;
pub(crate) mod key;
pub(crate) mod literal;
pub(crate) mod stamp;
pub(crate) mod support;
mod table;

use serde_json::json;
pub(crate) use table::{ElementTable, Entry};

/// What the tests of every file use.
const SHARED: &str = "\
tab, page = web.fixtures(URL, STORAGE_STATE, SHOW_BROWSER)
elements = web.Elements(ELEMENTS)
";

/// Where and how a file's tests open their page.
pub(crate) struct PageSettings {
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
    pub table: ElementTable,
    /// Python that may use `pytest`, `web`, `elements`, `URL` and the fixture `page`.
    pub tests: String,
}

impl Script {
    /// The file, with its stamp.
    pub fn render(&self, page_settings: &PageSettings) -> String {
        let PageSettings { url, storage_state, show_browser } = page_settings;
        let settings = [
            literal::assignment("URL", &json!(url)),
            literal::assignment("STORAGE_STATE", &json!(storage_state)),
            literal::assignment("SHOW_BROWSER", &json!(show_browser)),
        ];
        let parts = [
            format!(
                "#\n{}# fmt: off\n# mypy: ignore-errors\n{}",
                comment(&self.about),
                support::loader()
            ),
            settings.concat(),
            self.table.render(),
            SHARED.to_owned(),
            self.tests.clone(),
        ];
        stamp::add("#", stamp::TESTS_FORMAT, &parts.join("\n"))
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
