//! Where emitted tests go, and the user's code around that place.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// The default is no file at all, as for standard output.
#[derive(Debug, Clone, Default)]
pub(crate) struct Destination {
    pub file: Option<PathBuf>,
    /// How many folders lead from the working folder down to the file, if it is inside that.
    pub depth: Option<usize>,
    pub crates: Crates,
}

impl Destination {
    /// The file's folder, or else the working folder.
    pub fn folder(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}

/// Source files, each with its text.
pub(crate) type Files = Vec<(PathBuf, String)>;

/// The files of each workspace that has been read, by its root. Clones share them, so the warnings
/// and the tests of any number of suites take one reading.
#[derive(Clone, Default)]
pub(crate) struct Crates(Arc<Mutex<BTreeMap<PathBuf, Arc<Files>>>>);

impl Crates {
    pub fn files(&self, root: &Path, read: fn(&Path) -> Files) -> Arc<Files> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(root.to_owned()).or_insert_with(|| read(root).into()).clone()
    }
}

impl fmt::Debug for Crates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crates").finish_non_exhaustive()
    }
}
