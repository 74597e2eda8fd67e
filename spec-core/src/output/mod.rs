//! Puts a suite and its lock on disk, or shows what that would change.

mod file;
mod guard;
mod place;
#[cfg(feature = "schema")]
mod several;
mod snapshots;
#[cfg(feature = "schema")]
mod spool;
mod tables;
mod temporary;

use std::path::Path;

pub(crate) use file::File;
pub use file::{force_text, refuse_read_only, unwritable, write_text};
use guard::Content;
pub use place::{confine, is_same_place, is_stream, resolve};
#[cfg(feature = "schema")]
pub use several::{Outputs, Part};

use crate::emit::{self, Destination, Format};
use crate::error::{Diagnostic, Error};
use crate::options::Options;
use crate::read::Table;
use crate::spec::Spec;
use crate::suite::Suite;

/// Where a suite goes. Needs the feature `_output`.
///
/// Files are written whole or not at all. They keep their permissions, symbolic links are
/// followed, and missing folders are made.
///
/// ```no_run
/// use casewise::Spec;
/// use casewise::output::Output;
///
/// let spec = Spec::from_path("specs/age.json")?;
/// let output = Output::new(&spec, Some("tests/test_age.py".as_ref()), None)?.with_lock()?;
/// output.write(&spec.generate(&Default::default())?)?;
/// # Ok::<(), casewise::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Output {
    spec: Spec,
    file: Option<File>,
    format: Format,
    destination: Destination,
    /// Set where the lock is to be written.
    lock: Option<File>,
    extended: Option<Table>,
    is_forced: bool,
}

impl Output {
    /// Without a `format`, the extension of `file` picks it; with neither it is Vitest. TypeScript
    /// and JavaScript are for Jest if the spec has a target for Jest and none for Vitest.
    ///
    /// The spec's own file and its lock are refused as `file`.
    pub fn new(spec: &Spec, file: Option<&Path>, format: Option<Format>) -> Result<Output, Error> {
        let file = file.map(File::locate).transpose()?;
        if let (Some(file), Some(path), Some(lock_path)) = (&file, &spec.path, &spec.lock_path()) {
            guard::protect_input(file, path, "the spec")?;
            guard::protect_input(file, lock_path, "the spec's lock")?;
        }
        let format = match (format, &file) {
            (Some(format), _) => format,
            (None, Some(file)) if file.name.extension().is_some() => {
                format_of(&file.name)?.or_targeted(&spec.model)
            }
            (None, _) => Format::usual_for(&spec.model),
        };
        Ok(Output {
            spec: spec.clone(),
            destination: destination(file.as_ref()),
            file,
            format,
            lock: None,
            extended: None,
            is_forced: false,
        })
    }

    /// The options that this output calls for. A matrix is pairwise at any number of columns, and
    /// tests keep the cases that have snapshots.
    pub fn options(&self, options: Options) -> Options {
        let tests = self.stored_file().filter(|_| self.format.is_code());
        Options {
            is_pairwise_by_default: self.format == Format::Github,
            earlier: tests.map(snapshots::earlier_cases).unwrap_or_default().into(),
            ..options
        }
    }

    /// Writes the spec's lock too.
    pub fn with_lock(self) -> Result<Output, Error> {
        let path = self.spec.lock_path().ok_or_else(|| {
            Error::plain("only a spec in a file can have a lock", "save it, and give its path")
        })?;
        Ok(Output { lock: Some(File::locate(&path)?), ..self })
    }

    /// Says that the suite extends this table, which it may then replace if it keeps all of it.
    pub fn extending(self, table: Option<&Table>) -> Output {
        Output { extended: table.cloned(), ..self }
    }

    /// Allows replacing a file that is read-only, that Casewise did not write, or that was edited.
    pub fn force(self) -> Output {
        Output { is_forced: true, ..self }
    }

    /// Fails where [`write`](Output::write) would refuse any suite, so that no search is wasted.
    pub fn ensure_writable(&self) -> Result<(), Error> {
        match &self.file {
            Some(file) if !self.is_forced => {
                guard::protect(file, &file.read()?.unwrap_or_default(), self.format)
            }
            _ => Ok(()),
        }
    }

    /// The suite's text, if it may take the place of what the file holds.
    pub fn allowed_text(&self, suite: &Suite) -> Result<String, Error> {
        let text = self.text(suite)?;
        let Some(file) = &self.file else { return Ok(text) };
        let (format, spec, extended) = (self.format, &self.spec, self.extended.as_ref());
        Content { text, format, spec, suites: &[suite], extended }.replacing(file, self.is_forced)
    }

    /// The text of the lock, if one is to be written and may be.
    fn lock_text(&self, suite: &Suite) -> Result<Option<String>, Error> {
        let Some(lock) = &self.lock else { return Ok(None) };
        let text = suite.lock();
        if !self.is_forced {
            guard::protect_lock(lock, &text)?;
        }
        Ok(Some(text))
    }

    /// Fails where [`diff`](Output::diff) would have nothing to compare.
    pub fn ensure_comparable(&self) -> Result<(), Error> {
        if self.stored_file().is_some() || self.compared_lock()?.is_some() {
            return Ok(());
        }
        Err(nothing_to_compare())
    }

    /// The suite's warnings, and those about writing it here. Ask before it is written.
    pub fn warnings(&self, suite: &Suite) -> Vec<Diagnostic> {
        let loss = self.stored_file().and_then(|file| guard::other_operations(file, self.format));
        let own = emit::warnings(suite, self.format, &self.destination).into_iter().chain(loss);
        let own = own.map(|note| note.locate(&suite.model.source));
        suite.warnings().iter().cloned().chain(own).collect()
    }

    /// Writes the file and the lock, or neither. Without a file, it returns the text.
    pub fn write(&self, suite: &Suite) -> Result<Option<String>, Error> {
        let (text, lock_text) = (self.allowed_text(suite)?, self.lock_text(suite)?);
        let is_first_lock = self.lock.as_ref().is_some_and(|lock| !lock.name.exists());
        let lock =
            self.lock.as_ref().zip(lock_text).map(|(lock, text)| lock.stage(&text)).transpose()?;
        let file = self.file.as_ref().map(|file| file.stage(&text)).transpose()?;
        file.into_iter().chain(lock).try_for_each(file::Staged::commit)?;
        if let Some(spec) = self.spec.path.as_ref().filter(|_| is_first_lock) {
            file::touch(spec);
        }
        Ok(self.file.is_none().then_some(text))
    }

    /// A unified diff from the file and the lock to what they should be; empty if they are that.
    ///
    /// A lock that exists is always compared. Line ends do not count, since git may change them.
    pub fn diff(&self, suite: &Suite) -> Result<String, Error> {
        self.ensure_comparable()?;
        let mut diff = String::new();
        if let Some(file) = self.stored_file() {
            diff += &file.diff(&self.text(suite)?)?;
        }
        if let Some(lock) = self.compared_lock()? {
            diff += &lock.diff(&suite.lock())?;
        }
        Ok(diff)
    }

    fn text(&self, suite: &Suite) -> Result<String, Error> {
        suite.emit_for(self.format, &self.destination)
    }

    fn stored_file(&self) -> Option<&File> {
        self.file.as_ref().filter(|file| !file.is_stream())
    }

    fn compared_lock(&self) -> Result<Option<File>, Error> {
        let path = self.spec.lock_path().filter(|path| self.lock.is_some() || path.exists());
        path.as_deref().map(File::locate).transpose()
    }
}

/// What emitters may know of the file.
fn destination(file: Option<&File>) -> Destination {
    let file = file.filter(|file| !file.is_stream()).map(|file| file.name.clone());
    let folder = file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    Destination { depth: depth_of(folder), file, crates: Default::default() }
}

/// How far a folder is below the working folder, if it is inside that.
fn depth_of(folder: &Path) -> Option<usize> {
    let [here, there] = [Path::new("."), &Path::new(".").join(folder)].map(resolve);
    Some(there.ok()?.strip_prefix(here.ok()?).ok()?.components().count())
}

fn nothing_to_compare() -> Error {
    let hint = "name the output file with -o, or write a lock with --lock first";
    Error::plain("there is no output file and no lock to check", hint)
}

fn format_of(path: &Path) -> Result<Format, Error> {
    Format::from_path(path).ok_or_else(|| {
        Error::plain(
            format!("the extension of {} stands for no format", path.display()),
            "name the format with -f, or use .ts, .js, .py, .rs, .json, .csv, .tsv or .md",
        )
    })
}
