//! Keeps output from destroying what people wrote.

use std::path::Path;

use super::file::File;
use super::place::resolve;
use crate::emit::{Format, IDS_OF_SEVERAL, is_unedited};
use crate::error::{Error, Note};
use crate::front::Spec;
use crate::read::Table;
use crate::spec::Model;

/// Source files whose extension stands for no format.
const JAVASCRIPT: [&str; 4] = ["js", "mjs", "cjs", "jsx"];

/// Refuses to write over one of the inputs, under any of its names.
pub(super) fn spare(file: &File, input: &Path, what: &str) -> Result<(), Error> {
    if file.place.is_some() && resolve(input).ok() == file.place {
        let message = format!("the output {} is {what}", file.name.display());
        return Err(Error::plain(message, "write to another file"));
    }
    Ok(())
}

/// Refuses to replace a spec, source code that is not as Casewise wrote it, or other people's data.
pub(super) fn protect(file: &File, format: Format, model: &Model) -> Result<(), Error> {
    let Some(old) = file.read()?.filter(|old| !old.trim().is_empty()) else { return Ok(()) };
    let is_source = is_code(format) || has_source_extension(&file.name);
    let objection = if is_source && !is_unedited(&old) {
        "was not written by Casewise, or was edited since"
    } else if old.contains(r#""columns""#) && Spec::from_str(&old).is_ok() {
        "holds a spec"
    } else if !is_source && Table::holds_more(&old, model) {
        "holds more than this spec's cases, and the rest would be lost"
    } else {
        return Ok(());
    };
    Err(Error::plain(
        format!("{} {objection}", file.name.display()),
        "write to another file; `casewise generate --force` would replace all that is in this one",
    ))
}

/// Warns that one operation's tests replace those of several.
pub(super) fn other_operations(file: &File) -> Option<Note> {
    let old = file.read().ok()??;
    let message = format!("{} held the tests of other operations too", file.name.display());
    let hint = "to have them all again, generate it without naming an operation; a lock keeps what was added";
    old.contains(IDS_OF_SEVERAL).then(|| Note::unplaced(message, hint).into_warning())
}

/// Refuses TypeScript under a name that says JavaScript, which no runner would parse.
pub(super) fn match_language(file: &Path, format: Format) -> Result<(), Error> {
    if matches!(format, Format::Vitest | Format::Jest) && is_javascript(file) {
        let message =
            format!("{} is a JavaScript file, and the tests are TypeScript", file.display());
        return Err(Error::plain(message, "end its name in .ts; the subject may be JavaScript"));
    }
    Ok(())
}

fn is_javascript(path: &Path) -> bool {
    path.extension().is_some_and(|found| JAVASCRIPT.iter().any(|&known| found == known))
}

fn is_code(format: Format) -> bool {
    matches!(format, Format::Vitest | Format::Jest | Format::Pytest | Format::Rust)
}

fn has_source_extension(path: &Path) -> bool {
    Format::from_path(path).is_some_and(is_code) || is_javascript(path)
}
