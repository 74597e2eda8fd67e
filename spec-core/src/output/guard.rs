//! Keeps output from destroying what people wrote.

use std::path::Path;

use super::file::File;
use super::place::resolve;
use super::tables::Replacement;
use crate::emit::{Format, has_several_operations, is_unedited, keeps_jobs};
use crate::error::{Error, Note};
use crate::read::{Checksum, Table, seal, without_checksum};
use crate::spec::Spec;
use crate::suite::Suite;

const NOT_OWN: &str = "was not written by Casewise, or was edited since";
const WAYS_ON: &str =
    "write to another file; `casewise generate --force` would replace all that is in this one";

/// Refuses to write over one of the inputs, under any of its names.
pub(super) fn protect_input(file: &File, input: &Path, what: &str) -> Result<(), Error> {
    if file.place.is_some() && resolve(input).ok() == file.place {
        let message = format!("the output {} is {what}", file.name.display());
        return Err(Error::plain(message, "write to another file"));
    }
    Ok(())
}

/// Refuses what takes no suite to tell: a file that is read-only, a spec, and source code that is
/// not as Casewise wrote it. `old` is what the file holds.
pub(super) fn protect(file: &File, old: &str, format: Format) -> Result<(), Error> {
    if file.is_read_only() {
        return Err(refusal(file, "is read-only"));
    }
    let is_code = format.is_code() || Format::from_path(&file.name).is_some_and(Format::is_code);
    if is_code && !old.trim().is_empty() && !is_unedited(old) {
        return Err(not_own(file));
    }
    if old.contains(r#""columns""#) && Spec::from_str(old).is_ok() {
        return Err(refusal(file, "holds a spec"));
    }
    Ok(())
}

/// Whether what [`protect`] lets pass may go, whatever takes its place.
pub(super) fn loses_nothing(old: &str, format: Format) -> bool {
    let is_own = |checksum: Checksum| checksum.is_intact && !checksum.has_user_rows;
    format.is_code()
        || old.trim().is_empty()
        || is_unedited(old)
        || (format != Format::Github && Checksum::of(old).is_some_and(is_own))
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
    /// The text to write, unless [`protect`] refuses the file, or that would lose any of a table
    /// that Casewise did not write.
    ///
    /// Where a user's table is extended in place, the new one says that it holds their rows.
    pub fn replacing(self, file: &File, is_forced: bool) -> Result<String, Error> {
        let old = file.read()?.unwrap_or_default();
        if !is_forced {
            protect(file, &old, self.format)?;
        }
        let is_same = || without_checksum(&old) == without_checksum(&self.text);
        if loses_nothing(&old, self.format) || is_same() {
            return Ok(self.text);
        }
        if self.format == Format::Github {
            let objection = "holds more than the new matrix, and the rest would be lost";
            let may_go = is_forced || keeps_jobs(&old, &self.text);
            return if may_go { Ok(self.text) } else { Err(refusal(file, objection)) };
        }
        drop(old);
        let on_disk = Table::from_path(&file.name).ok();
        let is_on_disk = |table: &&Table| {
            on_disk.as_ref().is_some_and(|it| it.source().text == table.source().text)
        };
        let extended = self.extended.filter(is_on_disk);
        let Some(old) = extended.or(on_disk.as_ref()) else {
            return if is_forced { Ok(self.text) } else { Err(not_own(file)) };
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

pub(super) fn not_own(file: &File) -> Error {
    refusal(file, NOT_OWN)
}

fn refusal(file: &File, objection: &str) -> Error {
    Error::plain(format!("{} {objection}", file.name.display()), WAYS_ON)
}

/// Warns that one operation's tests replace those of several.
pub(super) fn other_operations(file: &File, format: Format) -> Option<Note> {
    format.is_code().then_some(())?;
    let old = file.read().ok()??;
    let message = format!("{} held the tests of other operations too", file.name.display());
    let hint = "to have them all again, generate it without naming an operation; a lock keeps what was added";
    has_several_operations(&old).then(|| Note::unplaced(message, hint).into_warning())
}
