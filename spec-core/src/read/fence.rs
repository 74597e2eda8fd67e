//! The folders that a source's references may lead into.
#![cfg_attr(not(feature = "schema"), allow(dead_code, reason = "only schemas have references"))]

use std::path::{Path, PathBuf};

/// By default, any file may be read.
#[derive(Clone, Default)]
pub(crate) struct Fence(Option<Vec<PathBuf>>);

impl Fence {
    pub fn around(folders: &[PathBuf]) -> Fence {
        Fence(Some(folders.iter().flat_map(|folder| folder.canonicalize()).collect()))
    }

    /// `file` is a canonical path.
    pub fn admits(&self, file: &Path) -> bool {
        self.0.as_ref().is_none_or(|folders| folders.iter().any(|folder| file.starts_with(folder)))
    }
}
