//! The first line of a written file: its format's version, and a hash of the rest, which shows
//! whether anyone edited it.

use std::path::Path;

use casewise::Error;
use casewise::error::error;
use casewise::value::short_hash;

/// Covers all that is read back: a file's settings and table, and how it reports a lost element.
const FORMAT: u32 = 1;
const BEFORE_FORMAT: &str = "Written by Casewise (web format ";
const BEFORE_CHECKSUM: &str = "). Checksum: ";

/// Puts the stamp above `text`, in a comment that starts with `comment`.
pub(crate) fn add(comment: &str, text: &str) -> String {
    format!("{comment} {BEFORE_FORMAT}{FORMAT}{BEFORE_CHECKSUM}{}\n{text}", short_hash(text))
}

/// The format and the checksum, if the file has a stamp.
fn read(file: &str) -> Option<(u32, &str)> {
    let (_, rest) = file.lines().next()?.split_once(BEFORE_FORMAT)?;
    let (format, checksum) = rest.split_once(BEFORE_CHECKSUM)?;
    Some((format.parse().ok()?, checksum))
}

/// Refuses the file of a later Casewise, which would lose what this one does not know of.
pub(crate) fn check_format(file: &str, path: &Path) -> Result<(), Error> {
    match read(file) {
        Some((format, _)) if format > FORMAT => Err(error(
            format!("{} has web format {format}, from a later Casewise", path.display()),
            "update Casewise",
        )),
        _ => Ok(()),
    }
}

/// What is below the stamp, if that is as Casewise wrote it, whatever git did to its line ends.
pub(crate) fn unedited(file: &str) -> Option<String> {
    let text = file.split_once('\n')?.1.replace("\r\n", "\n");
    (checksum(file)? == short_hash(&text)).then_some(text)
}

/// The hash of what Casewise wrote, whatever has become of the file since.
pub(crate) fn checksum(file: &str) -> Option<&str> {
    read(file).filter(|&(format, _)| format <= FORMAT).map(|(_, checksum)| checksum)
}
