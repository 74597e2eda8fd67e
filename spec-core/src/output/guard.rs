//! Keeps output from destroying what people wrote.

use std::path::Path;

use super::file::File;
use super::place::resolve;
use super::tables::Replacement;
use crate::emit::{Format, IDS_OF_SEVERAL, is_unedited};
use crate::error::{Error, Note};
use crate::read::{Table, seal, without_checksum};
use crate::spec::Spec;
use crate::suite::Suite;

const NOT_OWN: &str = "was not written by Casewise, or was edited since";
const WAYS_ON: &str =
    "write to another file; `casewise generate --force` would replace all that is in this one";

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

/// Refuses what takes no suite to tell: a file that is read-only, a spec, and source code that is
/// not as Casewise wrote it.
pub(super) fn protect(file: &File, format: Format) -> Result<(), Error> {
    if file.is_read_only() {
        return Err(refusal(file, "is read-only"));
    }
    let Some(old) = file.read()?.filter(|old| !old.trim().is_empty()) else { return Ok(()) };
    if (is_code(format) || has_source_extension(&file.name)) && !is_unedited(&old) {
        return Err(refusal(file, NOT_OWN));
    }
    if old.contains(r#""columns""#) && Spec::from_str(&old).is_ok() {
        return Err(refusal(file, "holds a spec"));
    }
    Ok(())
}

/// What a file is to hold, and where that comes from.
pub(super) struct Content<'a> {
    pub text: String,
    pub format: Format,
    pub spec: &'a Spec,
    pub suites: &'a [&'a Suite],
    /// The table that the suite extends.
    pub extended: Option<&'a Table>,
}

impl Content<'_> {
    /// The text to write, unless that would lose any of a table that Casewise did not write.
    ///
    /// Where a user's table is extended in place, the new one says that it holds their rows.
    pub fn replacing(self, file: &File, is_forced: bool) -> Result<String, Error> {
        let old = file.read()?.unwrap_or_default();
        let is_same = || without_checksum(&old) == without_checksum(&self.text);
        if old.trim().is_empty() || is_unedited(&old) || is_code(self.format) || is_same() {
            return Ok(self.text);
        }
        drop(old);
        let on_disk = Table::from_path(&file.name).ok();
        let is_on_disk = |table: &&Table| {
            on_disk.as_ref().is_some_and(|it| it.source().text == table.source().text)
        };
        let extended = self.extended.filter(is_on_disk);
        let Some(old) = extended.or(on_disk.as_ref()) else {
            return if is_forced { Ok(self.text) } else { Err(refusal(file, NOT_OWN)) };
        };
        let is_bare = self.format == Format::Tsv && self.spec.model.policies.bare_tables.is_some();
        let replacement = Replacement { old, spec: self.spec, suites: self.suites, is_bare };
        if (is_forced && extended.is_none()) || replacement.is_own() {
            return Ok(self.text);
        }
        if extended.is_none() {
            let name = file.name.display();
            let hint = format!("`--extend {name}` keeps the rows of a table; or {WAYS_ON}");
            let message =
                format!("{name} holds more than the spec gives, and the rest would be lost");
            return Err(Error::plain(message, hint));
        }
        match replacement.first_loss().filter(|_| !is_forced) {
            Some(loss) => Err(refusal(file, &format!("would lose some of what it holds: {loss}"))),
            None => Ok(seal(self.text, true)),
        }
    }
}

/// Refuses a lock that is read-only, if it would change.
pub(super) fn protect_lock(lock: &File, text: &str) -> Result<(), Error> {
    if lock.is_read_only() && !lock.diff(text)?.is_empty() {
        return Err(refusal(lock, "is read-only"));
    }
    Ok(())
}

fn refusal(file: &File, objection: &str) -> Error {
    Error::plain(format!("{} {objection}", file.name.display()), WAYS_ON)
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
