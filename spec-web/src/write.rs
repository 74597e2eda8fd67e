//! Writes a test file for a crawled page: from its form, or from an instruction.

use std::path::Path;

use casewise::Error;
use casewise::error::error;

use crate::crawl::find_storage_state;
use crate::folder::Folder;
use crate::form;
use crate::job::{Job, WriteOptions, Written};
use crate::page::Page;
use crate::plan;
use crate::script::PageSettings;
use crate::setup::Setup;

/// Writes `generated_tests/test_<slug>.py`, and the support file beside it.
pub fn write(setup: &Setup, page: &Page, options: &WriteOptions) -> Result<Written, Error> {
    let folder = Folder::new(setup, &options.output_dir)?;
    let storage_state = match (&options.storage_state, &page.storage_state) {
        (Some(given), _) => Some(find_storage_state(setup, given)?),
        (None, Some(crawled)) => Some(setup.absolute(Path::new(crawled))?),
        (None, None) => None,
    };
    let page_settings = PageSettings {
        url: setup.url(&page.url)?.into(),
        storage_state: storage_state.map(|path| folder.path_from_tests(&path)),
        show_browser: options.show_browser,
    };
    let job = Job { setup, page, options, folder, page_settings };
    match options.instruction.as_deref().map(str::trim).filter(|text| !text.is_empty()) {
        Some(_) if !options.examples.is_empty() => Err(error(
            "examples are for a form's boundary tests, which an instruction replaces",
            "put the values in the instruction",
        )),
        Some(instruction) => plan::write(&job, instruction),
        None => form::write(&job),
    }
}
