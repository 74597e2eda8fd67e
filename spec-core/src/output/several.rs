//! Puts the suites of a document's operations on disk: in one file, or in a folder.

use std::path::{Path, PathBuf, is_separator};

use itertools::Itertools;

use super::file::{File, Staged, touch};
use super::guard::Content;
use super::{Output, destination, format_of};
use crate::document::Document;
use crate::emit::{Destination, Format};
use crate::error::Error;
use crate::spec::Spec;
use crate::suite::Suite;

/// Where the suites of several operations go. Needs the features `_output` and `schema`.
///
/// Each file is written as by [`Output`], and none is touched unless all may be.
#[derive(Debug)]
#[must_use]
pub struct Outputs<'d> {
    document: &'d Document,
    place: Place,
    format: Format,
    writes_locks: bool,
    is_forced: bool,
    /// Of the place as a whole.
    destination: Destination,
}

#[derive(Debug)]
enum Place {
    Text,
    File(File),
    Folder(PathBuf),
}

impl<'d> Outputs<'d> {
    /// A path is a folder if it is one, ends in a separator or has no extension.
    ///
    /// Without a `format`, the extension picks it; with neither it is Vitest.
    pub fn new(
        document: &'d Document,
        path: Option<&Path>,
        format: Option<Format>,
    ) -> Result<Outputs<'d>, Error> {
        let is_folder = |path: &Path| {
            let is_new_folder = path.extension().is_none() && !path.exists();
            path.is_dir() || path.to_string_lossy().ends_with(is_separator) || is_new_folder
        };
        let place = match path {
            None => Place::Text,
            Some(path) if is_folder(path) => Place::Folder(path.to_owned()),
            Some(path) => Place::File(File::locate(path)?),
        };
        let format = match (format, &place) {
            (Some(format), _) => format,
            (None, Place::File(file)) => format_of(&file.name)?,
            (None, _) => Format::Vitest,
        };
        if !matches!(place, Place::Folder(_)) {
            document.ensure_one_file(format)?;
        }
        let destination =
            destination(if let Place::File(file) = &place { Some(file) } else { None });
        Ok(Outputs { document, place, format, writes_locks: false, is_forced: false, destination })
    }

    /// Writes each operation's lock too.
    pub fn with_locks(self) -> Self {
        Outputs { writes_locks: true, ..self }
    }

    /// Allows replacing files that are read-only, that Casewise did not write, or that were edited.
    pub fn force(self) -> Self {
        Outputs { is_forced: true, ..self }
    }

    /// Writes the files and the locks. Without a path, it returns the text.
    pub fn write(&self, suites: &[(Spec, Suite)]) -> Result<Option<String>, Error> {
        let files = self.files(suites, false)?;
        if !self.is_forced {
            self.protect(suites)?;
        }
        let text = matches!(self.place, Place::Text).then(|| self.together(suites)).transpose()?;
        let mut specs = suites.iter().map(|(spec, _)| spec);
        let newly_locked = specs.find(|spec| self.writes_locks && !has_lock(spec));
        let staged: Vec<Staged> =
            files.iter().map(|(file, text)| file.stage(text)).try_collect()?;
        staged.into_iter().try_for_each(Staged::commit)?;
        if let Some(document) = newly_locked.and_then(|spec| spec.path.as_ref()) {
            touch(document);
        }
        Ok(text)
    }

    /// A unified diff from the files and the locks to what they should be; empty if they are that.
    pub fn diff(&self, suites: &[(Spec, Suite)]) -> Result<String, Error> {
        let mut files = self.files(suites, true)?;
        files.retain(|(file, _)| !file.is_stream());
        if files.is_empty() {
            return Err(super::nothing_to_compare());
        }
        files.iter().map(|(file, text)| file.diff(text)).collect()
    }

    fn protect(&self, suites: &[(Spec, Suite)]) -> Result<(), Error> {
        for (spec, suite) in suites {
            let mut output = self.output(spec)?;
            if self.writes_locks {
                output = output.with_lock()?;
                output.lock_text(suite)?;
            }
            if matches!(self.place, Place::Folder(_)) {
                output.allowed_text(suite)?;
            }
        }
        if let (Place::File(file), Some((spec, _))) = (&self.place, suites.first()) {
            let (text, format) = (self.together(suites)?, self.format);
            let suites = &suites.iter().map(|(_, suite)| suite).collect_vec();
            Content { text, format, spec, suites, extended: None }.replacing(file, false)?;
        }
        Ok(())
    }

    /// Each file with its text. With `takes_old_locks`, a lock that is there is among them.
    fn files(
        &self,
        suites: &[(Spec, Suite)],
        takes_old_locks: bool,
    ) -> Result<Vec<(File, String)>, Error> {
        let mut files = Vec::new();
        for (spec, suite) in suites {
            let mut output = self.output(spec)?;
            if self.writes_locks || (takes_old_locks && has_lock(spec)) {
                output = output.with_lock()?;
            }
            if let (Some(file), Place::Folder(_)) = (output.file, &self.place) {
                let text = suite.emit_for(self.format, &output.destination)?;
                files.push((file, text));
            }
            files.extend(output.lock.map(|lock| (lock, suite.lock())));
        }
        if let Place::File(file) = &self.place {
            files.push((file.clone(), self.together(suites)?));
        }
        Ok(files)
    }

    /// All operations share what is read of the user's crate.
    fn output(&self, spec: &Spec) -> Result<Output, Error> {
        let mut output = Output::new(spec, self.path(spec).as_deref(), Some(self.format))?;
        output.destination.crates = self.destination.crates.clone();
        Ok(output)
    }

    fn together(&self, suites: &[(Spec, Suite)]) -> Result<String, Error> {
        let suites: Vec<&Suite> = suites.iter().map(|(_, suite)| suite).collect();
        match suites[..] {
            [only] if self.format.is_code() => only.emit_for(self.format, &self.destination),
            _ => self.document.emit(&suites, self.format),
        }
    }

    /// The file that this operation's suite goes to, if it goes to one.
    pub fn path(&self, spec: &Spec) -> Option<PathBuf> {
        let stem = spec.operation.as_deref().unwrap_or("cases");
        match &self.place {
            Place::Text => None,
            Place::File(file) => Some(file.name.clone()),
            Place::Folder(folder) => Some(folder.join(self.format.file_name(stem))),
        }
    }
}

fn has_lock(spec: &Spec) -> bool {
    spec.lock_path().is_some_and(|lock| lock.exists())
}
