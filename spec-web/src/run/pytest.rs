//! One run of pytest on one file.

use std::fs;
use std::path::Path;

use casewise::Error;
use casewise::read::read_text;
use casewise_runs::{Outcome, Run, TestResult, junit};
use serde::Deserialize;

use crate::child::Scratch;
use crate::script::ElementTable;
use crate::setup::Setup;

/// What the support code puts before the JSON of a lost element.
const LOST: &str = "ElementLost: casewise-element-lost ";
const TIMED_OUT: &str = "playwright._impl._errors.TimeoutError: ";

/// The results of a run, with its screenshots.
pub(super) struct Attempt {
    pub run: Run,
    /// PNG images by the name of the failed test. The page at the end has an empty name.
    pub screenshots: Vec<(String, Vec<u8>)>,
}

/// Why a test failed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum FailureCause {
    Lost(LostElement),
    /// Playwright gave up waiting to act on an element.
    TimedOut,
    /// A wrong result, or anything else that new locators cannot mend.
    Other,
}

/// A key whose locator finds nothing, several elements, or another than its own.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub(super) struct LostElement {
    pub key: String,
    /// The page that the browser was on.
    pub url: String,
    pub found: usize,
    /// Other keys that are lost too.
    #[serde(default)]
    pub also: Vec<String>,
}

impl FailureCause {
    /// None for a test that did not fail. Only the error's first line counts, since the rest may
    /// quote the page.
    pub fn of(test: &TestResult) -> Option<FailureCause> {
        let line = test.headline();
        let lost = line.split_once(LOST).filter(|(module, _)| !module.contains(' '));
        let lost = lost.and_then(|(_, json)| {
            serde_json::Deserializer::from_str(json).into_iter().next()?.ok()
        });
        (test.outcome == Outcome::Failed).then(|| match lost {
            Some(lost) => FailureCause::Lost(lost),
            None if line.starts_with(TIMED_OUT) => FailureCause::TimedOut,
            None => FailureCause::Other,
        })
    }
}

impl Attempt {
    /// Runs the file apart from the project's own pytest settings and plugins.
    pub fn new(setup: &Setup, file: &Path, show_browser: bool) -> Result<Attempt, Error> {
        let scratch = Scratch::new()?;
        scratch.write("pytest.ini", "[pytest]\n")?;
        let results = scratch.path("results.xml");
        let mut command = scratch.python(setup, "pytest")?;
        // By its name alone, since pytest reads brackets in a folder's name as a test's id.
        command.current_dir(Path::new(".").join(file.with_file_name("")));
        command.arg(Path::new(".").join(file.file_name().unwrap_or_default()));
        command.args(["-v", "--tb=short", "--color=no", "--rootdir=.", "-p", "no:cacheprovider"]);
        command.arg("-c").arg(scratch.path("pytest.ini")).arg("--junitxml").arg(&results);
        command.env_remove("PYTEST_ADDOPTS").env_remove("PYTEST_PLUGINS");
        command.env("CASEWISE_SHOW_BROWSER", if show_browser { "1" } else { "0" });
        // Casewise's files need no plugin. Any other may need pytest-playwright.
        if ElementTable::read(&read_text(file)?).is_some() {
            command.args(["--noconftest", "--import-mode=importlib"]);
            command.env("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1");
        }
        command.env("PYTHONDONTWRITEBYTECODE", "1");

        let ended = scratch.run(setup, command)?;
        // Any other code means that the tests were not all run, or that there are none.
        if !matches!(ended.status.code(), Some(0 | 1)) || !results.exists() {
            return Err(ended.failure(&format!("pytest could not run {}", file.display())));
        }
        let screenshot = |note: &Path| {
            Some((fs::read_to_string(note).ok()?, fs::read(note.with_extension("png")).ok()?))
        };
        let screenshots =
            scratch.files("test").iter().filter_map(|note| screenshot(note)).collect();
        Ok(Attempt { run: junit::read(&results)?, screenshots })
    }

    /// Why each failed test failed.
    pub fn causes(&self) -> impl Iterator<Item = FailureCause> {
        self.run.tests.iter().filter_map(FailureCause::of)
    }

    /// Whether a test lost an element, or timed out on one.
    pub fn may_blame_locators(&self) -> bool {
        self.causes().any(|cause| cause != FailureCause::Other)
    }
}
