//! Puts the suites of a document's operations on disk: in one file, or in a folder.
//!
//! A suite takes far more memory than its text. So each becomes a [`Part`] as soon as it is made,
//! and no file is touched until all of them are there.

use std::path::{Path, PathBuf, is_separator};
use std::sync::OnceLock;

use itertools::Itertools;

use super::file::{File, Staged, touch};
use super::guard::{self, Content};
use super::spool::{Spool, Spooled};
use super::{Output, confine, destination, format_of};
use crate::coverage::Coverage;
use crate::document::Document;
use crate::emit::{self, Destination, Format, PytestFile};
use crate::error::{Diagnostic, Error};
use crate::options::Options;
use crate::read::seal;
use crate::spec::Spec;
use crate::suite::Suite;

/// Where the suites of several operations go. Needs the features `_output` and `schema`.
///
/// Each file is written as by [`Output`], and none is touched unless all may be.
#[derive(Debug)]
#[must_use]
pub struct Outputs {
    /// The document's.
    name: String,
    has_several: bool,
    place: Place,
    format: Format,
    writes_locks: bool,
    is_forced: bool,
    /// Where the files must be, if that is limited.
    folders: Option<Vec<PathBuf>>,
    /// Of the place as a whole.
    destination: Destination,
    spool: Spool,
    /// What [`Outputs::needs_suites`] says of the one file.
    file_needs_suites: OnceLock<bool>,
}

#[derive(Debug)]
enum Place {
    Nowhere,
    Text,
    File(File),
    Folder(PathBuf),
}

/// What is kept of one operation's suite until all are written.
pub struct Part {
    /// See [`Suite::summary`].
    pub summary: String,
    /// See [`Suite::warnings`].
    pub warnings: Vec<Diagnostic>,
    /// A failure here is one of the whole output.
    texts: Result<Texts, Error>,
}

struct Texts {
    /// Its own file in the folder.
    file: Option<(File, Spooled)>,
    lock: Option<(File, Spooled)>,
    share: Option<Share>,
    /// The document, if this is the operation's first lock.
    newly_locked: Option<PathBuf>,
    /// Only where the file that is there cannot be judged without them.
    kept: Option<(Spec, Suite)>,
}

/// What an operation adds to the one text of them all.
enum Share {
    Whole(Spooled),
    Json(Spooled, (String, Coverage)),
    Pytest(Box<PytestFile>),
}

impl Outputs {
    /// A path is a folder if it is one, ends in a separator or has no extension.
    ///
    /// Without a `format`, the extension picks it; with neither it is Vitest.
    pub fn new(
        document: &Document,
        path: Option<&Path>,
        format: Option<Format>,
    ) -> Result<Outputs, Error> {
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
        Ok(Outputs::at(document, place, format))
    }

    /// Writes each operation's lock, and nothing else.
    pub fn of_locks(document: &Document) -> Outputs {
        Outputs::at(document, Place::Nowhere, Format::Json).with_locks()
    }

    fn at(document: &Document, place: Place, format: Format) -> Outputs {
        Outputs {
            name: document.name().to_owned(),
            has_several: document.operations().len() > 1,
            destination: destination(if let Place::File(file) = &place {
                Some(file)
            } else {
                None
            }),
            place,
            format,
            writes_locks: false,
            is_forced: false,
            folders: None,
            spool: Spool::new(),
            file_needs_suites: OnceLock::new(),
        }
    }

    /// Writes each operation's lock too.
    pub fn with_locks(self) -> Self {
        Outputs { writes_locks: true, ..self }
    }

    /// Allows replacing files that are read-only, that Casewise did not write, or that were edited.
    pub fn force(self) -> Self {
        Outputs { is_forced: true, ..self }
    }

    /// Refuses a file that is outside these folders, as one in the folder is if it is a link.
    pub fn within(self, folders: &[PathBuf]) -> Self {
        Outputs { folders: Some(folders.to_vec()), ..self }
    }

    /// Generates one operation's suite, and keeps what is to be written of it.
    pub fn generate(&self, spec: Spec, options: &Options) -> Result<Part, Error> {
        if let Place::Nowhere = self.place {
            // The search may be long, and is of no use for a spec that can have no lock.
            drop(self.output(&spec)?.with_lock()?);
        }
        let suite = spec.generate(options)?;
        let (summary, warnings) = (suite.summary(), suite.warnings().to_vec());
        Ok(Part { summary, warnings, texts: self.texts(spec, suite) })
    }

    /// Writes the files and the locks. Without a path, it returns the text.
    pub fn write(&self, parts: Vec<Part>) -> Result<Option<String>, Error> {
        let mut all: Vec<Texts> = parts.into_iter().map(|part| part.texts).try_collect()?;
        let shares = all.iter_mut().filter_map(|texts| texts.share.take()).collect_vec();
        let locks = all.iter().filter_map(|it| it.lock.as_ref()).filter(|_| self.writes_locks);
        // The old file is let go before the new text is made, since each may be large.
        let whole = match &self.place {
            Place::File(file) => Some((file, self.may_replace(file)?)),
            _ => None,
        };
        let text = self.together(shares)?;
        if let (Some((file, false)), Some(text)) = (whole, &text) {
            self.compare(file, text.clone(), &all)?;
        }
        for texts in &all {
            if let Some((file, text)) = &texts.file
                && !self.may_replace(file)?
            {
                self.compare(file, self.spool.get(*text)?, std::slice::from_ref(texts))?;
            }
        }
        for (lock, text) in locks.clone().filter(|(lock, _)| !self.is_forced && lock.is_read_only())
        {
            guard::protect_lock(lock, &self.spool.get(*text)?)?;
        }

        let own = all.iter().filter_map(|texts| texts.file.as_ref()).chain(locks);
        let mut staged: Vec<Staged> =
            own.map(|(file, text)| file.stage(&self.spool.get(*text)?)).try_collect()?;
        if let (Some((file, _)), Some(text)) = (whole, &text) {
            staged.push(file.stage(text)?);
        }
        staged.into_iter().try_for_each(Staged::commit)?;
        if let Some(document) = all.iter().find_map(|texts| texts.newly_locked.as_ref()) {
            touch(document);
        }
        Ok(text.filter(|_| whole.is_none()))
    }

    /// A unified diff from the files and the locks to what they should be; empty if they are that.
    ///
    /// A lock that exists is always compared.
    pub fn diff(&self, parts: Vec<Part>) -> Result<String, Error> {
        let (mut diffs, mut shares) = (Vec::new(), Vec::new());
        for part in parts {
            let Texts { file, lock, share, .. } = part.texts?;
            for (file, text) in file.into_iter().chain(lock).filter(|it| !it.0.is_stream()) {
                diffs.push(file.diff(&self.spool.get(text)?)?);
            }
            shares.extend(share);
        }
        if let Place::File(file) = &self.place
            && !file.is_stream()
        {
            diffs.push(file.diff(&self.together(shares)?.unwrap_or_default())?);
        }
        if diffs.is_empty() {
            return Err(super::nothing_to_compare());
        }
        Ok(diffs.concat())
    }

    fn texts(&self, spec: Spec, suite: Suite) -> Result<Texts, Error> {
        let has_lock = spec.lock_path().is_some_and(|lock| lock.exists());
        let mut output = self.output(&spec)?;
        if self.writes_locks || has_lock {
            output = output.with_lock()?;
        }
        let put = |text: String| self.spool.put(&text);
        let (mut file, mut share) = (None, None);
        match (&self.place, output.file) {
            (Place::Nowhere, _) => {}
            (Place::Folder(_), Some(own)) => {
                file = Some((own, put(suite.emit_for(self.format, &output.destination)?)?));
            }
            _ => share = Some(self.share(&suite)?),
        }
        let keeps_suite = match (&self.place, &file) {
            (Place::File(file), _) => {
                *self.file_needs_suites.get_or_init(|| self.needs_suites(file))
            }
            (_, own) => own.as_ref().is_some_and(|(file, _)| self.needs_suites(file)),
        };
        Ok(Texts {
            file,
            lock: output.lock.map(|lock| put(suite.lock()).map(|it| (lock, it))).transpose()?,
            share,
            newly_locked: spec.path.clone().filter(|_| self.writes_locks && !has_lock),
            kept: keeps_suite.then_some((spec, suite)),
        })
    }

    fn share(&self, suite: &Suite) -> Result<Share, Error> {
        Ok(match self.format {
            Format::Json => Share::Json(
                self.spool.put(&emit::operation_as_json(suite))?,
                (suite.name().to_owned(), suite.coverage().clone()),
            ),
            _ if self.has_several => Share::Pytest(PytestFile::new(suite)?.into()),
            format => Share::Whole(self.spool.put(&suite.emit_for(format, &self.destination)?)?),
        })
    }

    fn together(&self, shares: Vec<Share>) -> Result<Option<String>, Error> {
        let (mut cases, mut operations, mut files) = (Vec::new(), Vec::new(), Vec::new());
        for share in shares {
            match share {
                Share::Whole(text) => return self.spool.get(text).map(Some),
                Share::Json(text, operation) => {
                    cases.extend((text.bytes > 0).then_some(text));
                    operations.push(operation);
                }
                Share::Pytest(file) => files.push(*file),
            }
        }
        if operations.is_empty() {
            return Ok(PytestFile::join(files)?.map(PytestFile::text));
        }
        let [mut text, between, end] = emit::json_around_operations(&self.name, &operations);
        text.reserve(cases.iter().map(|it| it.bytes + between.len()).sum::<usize>() + end.len());
        for (at, own) in cases.into_iter().enumerate() {
            text += if at > 0 { &between } else { "" };
            text += &self.spool.get(own)?;
        }
        Ok(Some(seal(text + &end, false)))
    }

    /// Whether the file holds a table that may be someone's, which only the suites can tell.
    fn needs_suites(&self, file: &File) -> bool {
        !self.format.is_code() && matches!(self.may_replace(file), Ok(false))
    }

    /// Whether the file may go whatever takes its place. It is an error if nothing may.
    fn may_replace(&self, file: &File) -> Result<bool, Error> {
        if self.is_forced {
            return Ok(true);
        }
        let old = file.read()?.unwrap_or_default();
        guard::protect(file, &old, self.format)?;
        Ok(guard::loses_nothing(&old, self.format))
    }

    /// Refuses the text if it would lose some of the file's table.
    fn compare(&self, file: &File, text: String, all: &[Texts]) -> Result<(), Error> {
        let kept: Option<Vec<_>> = all.iter().map(|texts| texts.kept.as_ref()).collect();
        // They were let go, so the file has changed since.
        let Some(kept @ [(spec, _), ..]) = kept.as_deref() else {
            return Err(guard::not_own(file));
        };
        let suites = &kept.iter().map(|(_, suite)| suite).collect_vec();
        let content = Content { text, format: self.format, spec, suites, extended: None };
        content.replacing(file, false).map(drop)
    }

    /// All operations share what is read of the user's crate.
    fn output(&self, spec: &Spec) -> Result<Output, Error> {
        let stem = spec.operation.as_deref().unwrap_or("cases");
        let path = match &self.place {
            Place::Nowhere | Place::Text => None,
            Place::File(file) => Some(file.name.clone()),
            Place::Folder(folder) => Some(folder.join(self.format.file_name(stem))),
        };
        if let (Some(path), Some(folders)) = (&path, &self.folders) {
            confine(path, folders)?;
        }
        let mut output = Output::new(spec, path.as_deref(), Some(self.format))?;
        output.destination.crates = self.destination.crates.clone();
        Ok(output)
    }
}
