//! One request for a test file: what is asked for, and how the file is named and saved.

use std::fmt;
use std::path::{Path, PathBuf};

use casewise::Error;
use casewise::error::error;
use casewise::output::{force_text, write_text};
use casewise::read::read_text;
use heck::ToSnakeCase;
use url::Url;

use crate::folder::Folder;
use crate::heal;
use crate::page::Page;
use crate::script::{PageSettings, Script, literal, stamp, support};
use crate::setup::Setup;
use crate::signs::Signs;

/// What to write, and where.
#[derive(Debug, Clone, Default)]
pub struct WriteOptions {
    /// The folder that gets `generated_tests`.
    pub output_dir: PathBuf,
    /// What to test, in plain English. Without it, a form's boundaries are tested.
    pub instruction: Option<String>,
    /// Which form: its number from 1, its id, its name or its label.
    pub form: Option<String>,
    /// A login for the tests, in place of the one that the crawl used.
    pub storage_state: Option<PathBuf>,
    /// What an accepted submission looks like.
    pub success: Option<Signs>,
    /// What a refused one looks like.
    pub refusal: Option<Signs>,
    /// Whether the browser's own validation counts as a refusal.
    pub trust_browser: Option<bool>,
    /// Real values of fields, each as `NAME=VALUE`.
    pub examples: Vec<String>,
    /// Whether the tests show the browser.
    pub show_browser: bool,
    /// Whether to replace an edited test file or support file, and forget the former's settings.
    pub force: bool,
}

/// A test file that was written. It displays as what the user should know about it.
#[derive(Debug, Clone)]
pub struct Written {
    /// The file.
    pub test_file: PathBuf,
    /// What it tests and what running it does, and then any warnings.
    notes: Vec<String>,
}

pub(crate) struct Job<'a> {
    pub setup: &'a Setup,
    pub page: &'a Page,
    pub options: &'a WriteOptions,
    pub folder: Folder<'a>,
    pub page_settings: PageSettings,
}

impl Job<'_> {
    /// The page's part of a file's name: its path and route, or else its host.
    pub fn page_slug(&self) -> String {
        let Ok(url) = Url::parse(&self.page_settings.url) else { return "page".to_owned() };
        let path = url.path().trim_end_matches(".html").trim_end_matches(".php");
        let route = url.fragment().filter(|route| route.starts_with(['/', '!']));
        let own = format!("{path} {}", route.unwrap_or_default());
        let host = url.domain().filter(|&host| host != "localhost").unwrap_or("home");
        slug(if own.contains(char::is_alphanumeric) { &own } else { host })
    }

    /// The test file that [`Job::save`] would replace. It fails if that or the support file must
    /// be kept.
    pub fn replaceable(&self, slug: &str) -> Result<Option<String>, Error> {
        self.own_file(support::FILE_NAME)?;
        self.own_file(&format!("test_{slug}.py"))
    }

    /// The text of a file that is to be replaced, which must be as Casewise wrote it. With `force`
    /// it counts as absent.
    fn own_file(&self, name: &str) -> Result<Option<String>, Error> {
        let path = self.folder.generated(name)?;
        if self.options.force || !path.exists() {
            return Ok(None);
        }
        let code = read_text(&path)?;
        stamp::check_format(&code, &path)?;
        if !stamp::is_unedited(&code) {
            return Err(error(
                format!("{} was edited, or Casewise did not write it", path.display()),
                "move it away, or replace it with --force (`force` over MCP)",
            ));
        }
        Ok(Some(code))
    }

    /// Writes `test_<slug>.py`, which `run` then takes by default, and the support file beside it.
    pub fn save(
        &self,
        slug: &str,
        mut script: Script,
        mut notes: Vec<String>,
    ) -> Result<Written, Error> {
        let old_url = self.replaceable(slug)?.and_then(|old| literal::assigned(&old, "URL"));
        if let Some(url) = old_url.filter(|url| *url != *self.page_settings.url) {
            notes.push(format!("The file replaces the tests of {url}."));
        }
        notes.push(format!("The tests need {} beside them: commit it too.", support::FILE_NAME));
        notes.extend(self.page.warnings());
        heal::remember_others(&mut script.table, self.page);
        let name = format!("test_{slug}.py");
        let test_file = self.folder.generated(&name)?;
        self.save_support()?;
        self.write(&test_file, &script.render(&self.page_settings))?;
        self.folder.note_last(&name)?;
        Ok(Written { test_file, notes })
    }

    /// One that is up to date is left alone, so it may be read-only.
    fn save_support(&self) -> Result<(), Error> {
        let (old, new) = (self.own_file(support::FILE_NAME)?, support::render());
        if old.is_some_and(|old| old.lines().eq(new.lines())) {
            return Ok(());
        }
        self.write(&self.folder.generated(support::FILE_NAME)?, &new)
    }

    fn write(&self, path: &Path, text: &str) -> Result<(), Error> {
        if self.options.force { force_text(path, text) } else { write_text(path, text) }
    }
}

/// A part of a Python module's name. A hash stands for what had to be left out.
pub(crate) fn slug(text: &str) -> String {
    const LONGEST: usize = 48;
    let snake = text.to_snake_case();
    let kept: String = snake.chars().filter(char::is_ascii).take(LONGEST).collect();
    if kept == snake && !kept.is_empty() {
        return kept;
    }
    format!("{kept} {}", &casewise::value::short_hash(text)[..6]).to_snake_case()
}

impl fmt::Display for Written {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.notes.join("\n"))
    }
}
