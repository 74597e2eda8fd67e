//! The first line of a written file: a hash of the rest, which shows whether anyone edited it.

use sha2::{Digest, Sha256};

const LEAD: &str = "Written by Casewise (web format 1). Checksum: ";

/// Puts the stamp above `text`, in a comment that starts with `comment`.
pub(crate) fn add(comment: &str, text: &str) -> String {
    format!("{comment} {LEAD}{}\n{text}", short_hash(text))
}

/// What is below the stamp, if that is as Casewise wrote it, whatever git did to its line ends.
pub(crate) fn unedited(file: &str) -> Option<String> {
    let file = file.replace("\r\n", "\n");
    let (first, text) = file.split_once('\n')?;
    (first.split_once(LEAD)?.1 == short_hash(text)).then(|| text.to_owned())
}

/// The hash of what Casewise wrote, whatever has become of the file since.
pub(crate) fn checksum(file: &str) -> Option<&str> {
    Some(file.lines().next()?.split_once(LEAD)?.1)
}

pub(crate) fn short_hash(text: &str) -> String {
    Sha256::digest(text).iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}
