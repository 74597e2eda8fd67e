//! Mends the locators of a written file after its page has changed.
//!
//! Only the file's table of elements is rewritten, so no step or assertion can change. Either all
//! lost elements are found again or the file is left alone.

mod choice;
mod evidence;
mod lexicon;
mod matcher;
#[cfg(test)]
mod matcher_tests;
mod memory;
mod objection;
mod profile;
mod search;
mod words;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use casewise::Error;
use casewise::error::error;
use casewise::output::write_text;
use casewise::read::read_text;

use crate::crawl::crawl;
use crate::page::Page;
use crate::script::{ElementTable, literal, stamp};
use crate::setup::Setup;
pub(crate) use memory::remember_others;
use search::Search;

/// Finds the elements with the `lost` keys again, and returns the difference that it made.
pub(crate) fn heal(setup: &Setup, file: &Path, lost: &BTreeSet<String>) -> Result<String, Error> {
    let foreign = || {
        error("the file has no table of elements that Casewise can read", "only its own files heal")
    };
    let code = read_text(file)?;
    stamp::check_format(&code, file)?;
    let table = ElementTable::read(&code).ok_or_else(foreign)?;
    if lost.is_empty() {
        return Err(error(
            "every locator in the table finds its element, so none caused the time-out",
            "look at the screenshot for what is disabled, covered or slow",
        ));
    }
    let page = crawl_again(setup, file, &code)?;
    let mut search = Search::new(&table, &page, lost);
    search.ask_model(setup)?;
    let (healed, difference) = search.finish()?;

    let new_code = healed.replace_in(&code).ok_or_else(foreign)?;
    if read_text(file)? != code {
        return Err(error("the file was edited in the meantime", "run it again"));
    }
    let original = free_name(setup, file)?;
    write_text(&original, &code)?;
    write_text(file, &new_code)?;
    Ok(format!("{difference}The original is kept as {}", original.display()))
}

/// The page as the file's tests open it.
fn crawl_again(setup: &Setup, file: &Path, code: &str) -> Result<Page, Error> {
    let text = |name| Some(literal::assigned(code, name)?.as_str()?.to_owned());
    let url = text("URL").ok_or_else(|| error("the file's URL is not plain text", "make it so"))?;
    let login = text("STORAGE_STATE").map(|path| file.with_file_name("").join(path));
    crawl(setup, &url, login.as_deref())
}

/// `test_x.py.orig`, then `test_x.py.2.orig`: names that pytest does not collect.
fn free_name(setup: &Setup, file: &Path) -> Result<PathBuf, Error> {
    let mut path = file.with_added_extension("orig");
    let mut number = 1;
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = file.with_added_extension(format!("{number}.orig"));
    }
    setup.path(&path)
}
