//! The files under an output folder.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use casewise::Error;
use casewise::error::error;
use casewise::output::write_text;

use crate::setup::Setup;

const TESTS: &str = "generated_tests";
const RESULTS: &str = "test_results";
/// Holds the name of the test file that was written last. Healing changes the files' times.
const LAST: &str = ".last-written";

/// Every path that it gives has been checked against the setup, since any may be a link.
pub(crate) struct Folder<'a> {
    setup: &'a Setup,
    root: PathBuf,
}

impl<'a> Folder<'a> {
    pub fn new(setup: &'a Setup, root: &Path) -> Result<Folder<'a>, Error> {
        Ok(Folder { setup, root: setup.absolute(root)? })
    }

    /// How a test file names an absolute path: from its own folder if both are in the output folder
    /// or in the project, so that these can be moved or cloned.
    pub fn path_from_tests(&self, path: &Path) -> String {
        let tests = self.root.join(TESTS);
        let through = |top: &Path| {
            let (down, rest) = (tests.strip_prefix(top).ok()?, path.strip_prefix(top).ok()?);
            // `..` retraces neither a link nor another `..`.
            let is_direct = down.components().all(|part| matches!(part, Component::Normal(_)))
                && tests.ancestors().take_while(|&it| it != top).all(|it| !it.is_symlink());
            let parts =
                down.iter().map(|_| "..".into()).chain(rest.iter().map(OsStr::to_string_lossy));
            is_direct.then(|| parts.collect::<Vec<_>>().join("/"))
        };
        let relative = through(&self.root).or_else(|| through(&self.setup.project()));
        relative.unwrap_or_else(|| path.display().to_string())
    }

    /// A file in `generated_tests`.
    pub fn generated(&self, name: &str) -> Result<PathBuf, Error> {
        self.setup.path(&self.root.join(TESTS).join(name))
    }

    pub fn screenshot(&self) -> Result<PathBuf, Error> {
        self.setup.path(&self.root.join("result.png"))
    }

    pub fn note_last(&self, name: &str) -> Result<(), Error> {
        write_text(&self.generated(LAST)?, &format!("{name}\n"))
    }

    /// The test file that is named, or else the one written last.
    pub fn test_file(&self, given: Option<&Path>) -> Result<PathBuf, Error> {
        let tests = self.setup.path(&self.root.join(TESTS))?;
        let Some(given) = given else {
            let noted = fs::read_to_string(self.generated(LAST)?).unwrap_or_default();
            let noted = Some(tests.join(noted.trim())).filter(|path| path.is_file());
            let last = noted.or_else(|| newest_test(&tests)).ok_or_else(|| {
                let hint = "write one first, with `write_test` or `casewise web write`";
                error(format!("there is no test file in {}", tests.display()), hint)
            })?;
            return self.setup.path(&last);
        };
        let places = [self.setup.path(given)?, self.root.join(given), tests.join(given)];
        let found = places.iter().find(|path| path.is_file()).ok_or_else(|| {
            let hint = format!("name a file in {}, or none for the last one", tests.display());
            error(format!("there is no test file {}", given.display()), hint)
        })?;
        self.setup.path(found)
    }

    /// Makes an empty report named after the time. A name that is taken moves it on a second.
    pub fn claim_report(&self) -> Result<PathBuf, Error> {
        let folder = self.setup.path(&self.root.join(RESULTS))?;
        let refused = |cause| {
            error(format!("cannot write in {}: {cause}", folder.display()), "check the folder")
        };
        fs::create_dir_all(&folder).map_err(refused)?;
        let mut time = jiff::ZonedDateTime::now().datetime();
        loop {
            let path = folder.join(time.strftime("report_%Y%m%d_%H%M%S.html").to_string());
            match File::create_new(&path) {
                Ok(_) => return Ok(path),
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
                    time = time.saturating_add(jiff::SignedDuration::from_secs(1));
                }
                Err(cause) => return Err(refused(cause)),
            }
        }
    }
}

fn newest_test(folder: &Path) -> Option<PathBuf> {
    let is_test = |name: &str| name.starts_with("test_") && name.ends_with(".py");
    let entries = fs::read_dir(folder).ok()?.flatten();
    let tests = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_test));
    let dated =
        tests.filter_map(|test| Some((test.metadata().ok()?.modified().ok()?, test.path())));
    dated.max().map(|(_, path)| path)
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Idle;
    impl casewise::Monitor for Idle {}

    #[test]
    fn reports_of_the_same_second_get_names_of_their_own() {
        let (root, setup) = (tempfile::tempdir().unwrap(), Setup::new(std::sync::Arc::new(Idle)));
        let folder = Folder::new(&setup, root.path()).unwrap();
        let reports: Vec<_> = (0..3).map(|_| folder.claim_report().unwrap()).collect();
        assert!(reports[0] < reports[1] && reports[1] < reports[2], "{reports:?}");
    }
}
