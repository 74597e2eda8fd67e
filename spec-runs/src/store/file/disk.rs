//! Writes a graph file so that it is sound at every moment, whatever stops the writer.
//!
//! Most patches are written in place. The others go to a spare copy, which then changes places with
//! the file. The old file is the next spare, and lacks only the patches since, so that no patch but
//! the first costs a whole copy.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::held::SeenFile;
use super::patch::{Patch, blank};
use crate::store::lock::beside;

struct SpareCopy {
    held: SeenFile,
    /// Where it differs from the file.
    stale: Vec<Range<usize>>,
}

/// A graph file and its content. After an error, or a change by another, it must be opened again.
pub struct Disk {
    place: PathBuf,
    /// Absent until there is a file.
    live: Option<SeenFile>,
    spare: Option<SpareCopy>,
    bytes: Vec<u8>,
}

/// New content that is on the disk, beside the file. Dropping it leaves no trace.
pub struct Staged {
    file: File,
    path: tempfile::TempPath,
}

impl Disk {
    pub fn open(place: &Path) -> io::Result<Disk> {
        let mut bytes = Vec::new();
        let live = match File::options().read(true).write(true).open(place) {
            Ok(mut file) => {
                let held = SeenFile::new(file.try_clone()?)?;
                file.read_to_end(&mut bytes)?;
                Some(held)
            }
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        Ok(Disk { place: place.to_owned(), live, spare: None, bytes })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether the file at `place` is this one, and nobody else has changed it.
    pub fn is_at(&self, place: &Path) -> bool {
        self.place == place
            && self.live.as_ref().map_or_else(|| !place.exists(), |live| live.is_at(place))
    }

    /// Returns false, with the file unpatched, if another has replaced it.
    pub fn apply(&mut self, patch: &Patch) -> io::Result<bool> {
        self.bytes.extend(&patch.tail);
        for span in &patch.erased {
            self.bytes[span.clone()].fill(b' ');
        }
        let changed = patch.erased.iter().cloned().chain(std::iter::once(patch.start..patch.end()));
        if let Some(spare) = &mut self.spare {
            spare.stale.extend(changed.clone());
        }
        match &mut self.live {
            Some(live) if patch.is_safe_in_place() => {
                let Some(file) = live.reopen(&self.place)? else { return Ok(false) };
                append(&file, patch)?;
                *live = SeenFile::written(file)?;
                Ok(live.is_at(&self.place))
            }
            _ => self.swap(changed.collect()),
        }
    }

    fn swap(&mut self, changed: Vec<Range<usize>>) -> io::Result<bool> {
        let [spare_path, next_path] = ["spare", "next"].map(|role| beside(&self.place, role));
        let staged = match self.spare.take().filter(|spare| spare.held.is_at(&spare_path)) {
            Some(SpareCopy { held, stale }) => {
                let Some(file) = held.reopen(&spare_path)? else { return Ok(false) };
                fs::rename(&spare_path, &next_path)?;
                let path = tempfile::TempPath::try_from_path(next_path)?;
                self.fill(Staged { file, path }, &self.bytes, stale)?
            }
            None => self.stage(&self.bytes)?,
        };
        // Without hard links there is no spare, and the next swap makes a whole copy.
        let is_kept = fs::hard_link(&self.place, &spare_path).is_ok();
        let new = SeenFile::written(staged.file)?;
        if !self.replace_with(staged.path)? {
            return Ok(false);
        }
        let old = self.live.replace(new);
        self.spare = old.filter(|_| is_kept).map(|held| SpareCopy { held, stale: changed });
        Ok(true)
    }

    /// Does all of a rewrite that can fail for want of room.
    pub fn stage(&self, bytes: &[u8]) -> io::Result<Staged> {
        let path = beside(&self.place, "next");
        // They may be left from a recorder that was killed. If they stay, the next step says why.
        let _ = fs::remove_file(beside(&self.place, "spare"));
        let _ = fs::remove_file(&path);
        let file = File::create_new(&path)?;
        let staged = Staged { file, path: tempfile::TempPath::try_from_path(path)? };
        self.fill(staged, bytes, std::iter::once(0..bytes.len()))
    }

    fn fill(
        &self,
        staged: Staged,
        bytes: &[u8],
        spans: impl IntoIterator<Item = Range<usize>>,
    ) -> io::Result<Staged> {
        if let Some(live) = &self.live {
            live.copy_rights(&staged.file)?;
        }
        for span in spans {
            write_at(&staged.file, span.start, &bytes[span])?;
        }
        // Else a power cut after the rename could cost the whole graph.
        staged.file.sync_data()?;
        Ok(staged)
    }

    /// Returns false, with the file as it was, if another has changed it.
    pub fn commit(&self, staged: Staged) -> io::Result<bool> {
        drop(staged.file);
        self.replace_with(staged.path)
    }

    fn replace_with(&self, new: tempfile::TempPath) -> io::Result<bool> {
        let is_replaced = self.rename_over(new)?;
        // A power cut undoes a rename until the folder is on the disk. Not every system can sync one.
        if let Some(folder) = self.place.parent().and_then(|folder| File::open(folder).ok()) {
            let _ = folder.sync_all();
        }
        Ok(is_replaced)
    }

    fn rename_over(&self, mut new: tempfile::TempPath) -> io::Result<bool> {
        if !self.is_at(&self.place) {
            return Ok(false);
        }
        // Another's rename can come between that check and ours. An exchange shows what it displaced.
        if let Some(live) = &self.live
            && exchange(&new, &self.place).is_ok()
        {
            if live.is_at(&new) {
                return Ok(true);
            }
            return exchange(&new, &self.place).map(|()| false);
        }
        // Unlike `persist`, this can replace a file that a reader has open on Windows.
        fs::rename(&new, &self.place)?;
        new.disable_cleanup(true);
        Ok(true)
    }
}

/// A full disk can cut a write at any byte, so the room is first taken with a blank line.
/// The patch is on the disk when this returns.
fn append(file: &File, patch: &Patch) -> io::Result<()> {
    write_at(file, patch.start, &blank(patch.tail.len()))
        .and_then(|()| write_at(file, patch.start, &patch.tail))
        .and_then(|()| file.sync_data())
        .inspect_err(|_| drop(file.set_len(patch.start as u64)))
}

fn write_at(mut file: &File, offset: usize, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset as u64))?;
    file.write_all(bytes)
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}
