//! The version of a written file's format, which its stamp gives.

use std::path::Path;

use casewise::Error;
use casewise::emit::Stamp;
use casewise::error::error;

/// Covers all that is read back, and what a test file asks of its support file: the settings, the
/// table, and how a lost element is reported. A file of format 1 holds its own support code,
/// and one of format 2 has no controls.
pub(crate) const TESTS_FORMAT: u32 = 3;
/// Of a drafted spec.
pub(crate) const SPEC_FORMAT: u32 = 1;
const BEFORE_FORMAT: &str = "Written by Casewise (web format ";
const AFTER_FORMAT: &str = ").";

/// Puts the stamp above `text`, in a comment that starts with `comment`.
pub(crate) fn add(comment: &str, format: u32, text: &str) -> String {
    Stamp::add(&format!("{comment} {BEFORE_FORMAT}{format}{AFTER_FORMAT}"), text)
}

fn format_of(stamp: &Stamp) -> Option<u32> {
    stamp.label.split_once(BEFORE_FORMAT)?.1.strip_suffix(AFTER_FORMAT)?.parse().ok()
}

/// The file's stamp, if it has one of a format that is known here.
pub(crate) fn read(file: &str) -> Option<Stamp<'_>> {
    Stamp::read(file).filter(|stamp| format_of(stamp).is_some_and(|it| it <= TESTS_FORMAT))
}

pub(crate) fn is_unedited(file: &str) -> bool {
    read(file).as_ref().is_some_and(Stamp::is_intact)
}

/// Refuses the file of a later Casewise, which would lose what this one does not know of.
pub(crate) fn check_format(file: &str, path: &Path) -> Result<(), Error> {
    match Stamp::read(file).as_ref().and_then(format_of) {
        Some(format) if format > TESTS_FORMAT => Err(error(
            format!("{} has web format {format}, from a later Casewise", path.display()),
            "update Casewise",
        )),
        _ => Ok(()),
    }
}
