//! Knows a file again, and sees whether another has changed it.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;
use std::time::SystemTime;

/// Differs once a file has been changed or replaced.
#[derive(PartialEq, Eq)]
struct FileVersion {
    length: u64,
    modified: Option<SystemTime>,
    #[cfg(unix)]
    inode: u64,
}

impl From<Metadata> for FileVersion {
    fn from(metadata: Metadata) -> FileVersion {
        FileVersion {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(&metadata),
        }
    }
}

/// A file as we left it.
///
/// On Unix it stays open, so that no other file can get its inode. On Windows it is closed, since
/// an open file cannot be renamed over there, by us or by a memory server.
pub struct SeenFile {
    #[cfg(unix)]
    file: File,
    version: FileVersion,
}

impl SeenFile {
    pub fn new(file: File) -> io::Result<SeenFile> {
        Ok(SeenFile {
            version: file.metadata()?.into(),
            #[cfg(unix)]
            file,
        })
    }

    /// For a file that was just written to.
    pub fn written(file: File) -> io::Result<SeenFile> {
        // Windows may else set the time as late as the closing, which would look like a change.
        #[cfg(windows)]
        file.set_modified(SystemTime::now())?;
        SeenFile::new(file)
    }

    pub fn is_at(&self, path: &Path) -> bool {
        fs::symlink_metadata(path).is_ok_and(|found| self.version == found.into())
    }
}

#[cfg(unix)]
impl SeenFile {
    /// The file that was left at `path`, to write to, unless it can no longer be had.
    pub fn reopen(&self, _path: &Path) -> io::Result<Option<File>> {
        self.file.try_clone().map(Some)
    }

    pub fn copy_rights(&self, to: &File) -> io::Result<()> {
        use std::os::unix::fs::{MetadataExt, fchown};
        let from = self.file.metadata()?;
        // Only root may give a file away, but a member may keep its group.
        let _ = fchown(to, Some(from.uid()), Some(from.gid()))
            .or_else(|_| fchown(to, None, Some(from.gid())));
        to.set_permissions(from.permissions())
    }
}

#[cfg(not(unix))]
impl SeenFile {
    /// The file that was left at `path`, to write to, unless it can no longer be had.
    pub fn reopen(&self, path: &Path) -> io::Result<Option<File>> {
        match File::options().write(true).open(path) {
            Ok(file) => Ok((self.version == file.metadata()?.into()).then_some(file)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// A new file takes its rights from its folder.
    pub fn copy_rights(&self, _to: &File) -> io::Result<()> {
        Ok(())
    }
}
