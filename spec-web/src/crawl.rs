//! Opens a page in Chromium, and describes it.

use std::fs;
use std::path::{Path, PathBuf};

use casewise::Error;
use casewise::error::error;
use casewise::read::read_text;

use crate::child::Scratch;
use crate::page::Page;
use crate::setup::Setup;

/// Describes the rendered page at `url`. `storage_state` is Playwright's file of a login.
pub fn crawl(setup: &Setup, url: &str, storage_state: Option<&Path>) -> Result<Page, Error> {
    let url = String::from(setup.url(url)?);
    let storage_state = storage_state.map(|path| find_storage_state(setup, path)).transpose()?;
    let scratch = Scratch::new()?;
    scratch.write("browser.py", include_str!("../python/browser.py"))?;
    scratch.write("crawl.py", include_str!("../python/crawl.py"))?;
    scratch.write("crawl.js", include_str!("../python/crawl.js"))?;
    let mut command = scratch.python(setup, "crawl")?;
    command.arg(&url).args(&storage_state);

    let ended = scratch.run(setup, command)?;
    let json = fs::read(scratch.path("page.json")).ok();
    let mut page: Page = json
        .and_then(|json| serde_json::from_slice(&json).ok())
        .ok_or_else(|| ended.failure("the crawl failed"))?;
    if page.final_url == url {
        page.final_url.clear();
    } else if page.inputs.iter().any(|input| input.kind == "password") {
        page.warnings.push(format!(
            "the browser was sent on to {}: if that is a login, crawl with a fresh storage state",
            page.final_url
        ));
    }
    Ok(Page {
        format_version: Page::FORMAT_VERSION,
        url,
        storage_state: storage_state.map(|path| path.display().to_string()),
        ..page
    })
}

/// The absolute path of a storage state. Playwright takes any other JSON object for an empty one,
/// and the login would be lost unnoticed.
pub(crate) fn find_storage_state(setup: &Setup, path: &Path) -> Result<PathBuf, Error> {
    let path = setup.path(path)?;
    let state: serde_json::Value = serde_json::from_str(&read_text(&path)?).unwrap_or_default();
    if state["cookies"].is_array() || state["origins"].is_array() {
        return setup.absolute(&path);
    }
    Err(error(
        format!("{} is not a Playwright storage state", path.display()),
        "save one with `playwright codegen --save-storage=FILE URL`",
    ))
}
