//! Temporary files beside their targets, and clearing those that a killed process left.
//!
//! Whoever has such files in a folder holds a shared lock on it, which the system drops with the
//! process. So one who can lock the folder alone knows that its temporary files are nobody's.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use tempfile::NamedTempFile;

const PREFIX: &str = ".casewise-";
const SUFFIX: &str = ".tmp";
const RANDOM_LENGTH: usize = 12;

/// Another process clears a folder in far less than this many milliseconds. One that locks it for
/// longer, such as `flock`, has its own reasons and is not waited for.
const LONGEST_WAIT: usize = 50;

/// One lock serves all of a folder's files, since there may be more than a process has descriptors.
static CLAIMS: Mutex<Vec<(PathBuf, Weak<File>)>> = Mutex::new(Vec::new());

/// Keeps this process's temporary files in a folder from being cleared.
pub(super) type Claim = Option<Arc<File>>;

/// Clears what was left in the folder. There is no claim where a folder cannot be locked.
pub(super) fn claim(folder: &Path) -> Claim {
    let mut claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
    claims.retain(|(_, claim)| claim.strong_count() > 0);
    if let Some(claim) = claims.iter().find(|it| it.0 == folder).and_then(|it| it.1.upgrade()) {
        return Some(claim);
    }
    let handle = File::open(folder).ok()?;
    if handle.try_lock().is_ok() {
        clear(folder);
        handle.unlock().ok()?;
    }
    for _ in 0..LONGEST_WAIT {
        match handle.try_lock_shared() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            _ => break,
        }
    }
    let claim = Arc::new(handle);
    claims.push((folder.to_owned(), Arc::downgrade(&claim)));
    Some(claim)
}

fn clear(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let random = name.to_str().and_then(|it| it.strip_prefix(PREFIX)?.strip_suffix(SUFFIX));
        if random.is_some_and(|it| it.len() == RANDOM_LENGTH) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Made like any other file, so that it gets the usual permissions, not private ones.
pub(super) fn create_in(folder: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX).rand_bytes(RANDOM_LENGTH);
    builder.make_in(folder, |path| File::create_new(path))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn what_is_left_is_cleared_unless_another_process_is_writing() {
        let folder = tempfile::tempdir().unwrap();
        let (_, left) = create_in(folder.path()).unwrap().keep().unwrap();
        let users = folder.path().join(".casewise-backup");
        fs::write(&users, "").unwrap();

        let other = File::open(folder.path()).unwrap();
        other.lock_shared().unwrap();
        drop(claim(folder.path()));
        assert!(left.exists());

        other.unlock().unwrap();
        drop(claim(folder.path()));
        assert!(!left.exists() && users.exists());
    }
}
