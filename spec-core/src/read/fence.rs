//! The folders that a source's references may lead into.

use std::path::{Component, Path, PathBuf, Prefix};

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

/// To be asked first: Windows connects to the host in `\\host\share` once such a path is looked at.
pub(crate) fn is_on_another_share(path: &Path, folder: &Path) -> bool {
    let Some(start @ Component::Prefix(prefix)) = path.components().next() else { return false };
    !matches!(prefix.kind(), Prefix::Disk(_) | Prefix::VerbatimDisk(_))
        && folder.components().next() != Some(start)
}

#[cfg(all(test, windows))]
mod tests {
    #[test]
    fn only_the_folders_own_share_is_at_hand() {
        let is_other =
            |path: &str, folder: &str| super::is_on_another_share(path.as_ref(), folder.as_ref());
        assert!(is_other(r"\\a\b\c", r"C:\d") && is_other(r"/\a/b/c", r"\\e\b"));
        assert!(!is_other(r"\\a\b\c", r"\\a\b\d") && !is_other(r"D:\c", r"\\?\C:\d"));
    }
}
