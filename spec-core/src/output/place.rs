//! Where a path really leads.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf, Prefix};

use itertools::Itertools;

use crate::error::Error;
use crate::read::is_on_another_share;

/// Names of open descriptors. Where one leads to a file, its owner expects to find the text there.
const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

/// Gives `path`, taken from the first of `folders`, if it leads to a place inside one of them.
///
/// The file need not exist. Symbolic links and `..` are followed before judging, and devices and
/// pipes are refused. Needs the feature `_output`.
pub fn confine(path: &Path, folders: &[PathBuf]) -> Result<PathBuf, Error> {
    let joined = folders.first().map_or_else(|| path.to_owned(), |first| first.join(path));
    let outside = || {
        let allowed = folders.iter().map(|folder| folder.display()).join(" or ");
        Error::plain(
            format!("{} is outside the folders that may be used", path.display()),
            format!("use a path inside {allowed}"),
        )
    };
    if folders.iter().all(|folder| is_on_another_share(&joined, folder)) {
        return Err(outside());
    }
    let place = resolve(&joined).map_err(|error| {
        Error::plain(format!("cannot find {}: {error}", path.display()), "check the path")
    })?;
    let holds = |folder: &PathBuf| resolve(folder).is_ok_and(|folder| place.starts_with(folder));
    if !folders.iter().any(holds) {
        return Err(outside());
    }
    if is_stream(&joined) {
        let message = format!("{} is a device or a pipe", path.display());
        return Err(Error::plain(message, "name an ordinary file"));
    }
    Ok(joined)
}

/// Whether two paths lead to one place, where there need be no file yet.
pub fn is_same_place(one: &Path, other: &Path) -> bool {
    resolve(one).is_ok_and(|place| resolve(other).is_ok_and(|found| found == place))
}

/// Whether the path names a device, a pipe or an open descriptor, which is written as it is.
pub fn is_stream(path: &Path) -> bool {
    DESCRIPTORS.iter().any(|name| path.starts_with(name))
        || (cfg!(windows) && is_windows_device(path))
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Such as `NUL` or a named pipe, of which Windows gives no metadata.
fn is_windows_device(path: &Path) -> bool {
    let Ok(path) = std::path::absolute(path) else { return false };
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.to_string_lossy().ends_with(':'))
}

/// Like `fs::canonicalize`, but the end of the path, or of a link in it, need not exist yet.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    // A circle of links is another kind of error, so the recursion ends.
    match (fs::canonicalize(&path), path.parent().zip(path.file_name())) {
        (Err(error), Some((folder, name))) if error.kind() == ErrorKind::NotFound => {
            let folder = resolve(folder)?;
            let file = folder.join(name);
            fs::read_link(&file).map_or(Ok(file), |target| resolve(&folder.join(target)))
        }
        (result, _) => result,
    }
}
