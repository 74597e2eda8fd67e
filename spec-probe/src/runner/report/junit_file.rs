//! The file of a JUnit report, which replaces nothing but an earlier report.

use std::path::{Path, PathBuf};

use casewise::output::{force_text, is_stream, refuse_read_only};
use casewise::read::read_text;
use casewise_runs::junit::{self, Details, Verdict};

use super::TestRun;
use crate::test_error::{ErrorCode, TestError};

/// Where a JUnit report goes.
pub struct JunitFile {
    path: PathBuf,
    is_forced: bool,
}

impl JunitFile {
    /// Refuses the file of the suite or of the session, under any of its names. Without force, it
    /// also refuses a file that is read-only or holds anything but a report.
    pub fn new(
        path: &Path,
        suite: &Path,
        session: Option<&Path>,
        is_forced: bool,
    ) -> Result<JunitFile, TestError> {
        let is_same = |other| casewise::output::is_same_place(path, other);
        let others = [("suite", Some(suite)), ("session", session)];
        if let Some((what, _)) = others.into_iter().find(|(_, other)| other.is_some_and(is_same)) {
            let message = format!("{} is the {what}", path.display());
            return Err(TestError::new(ErrorCode::JunitWrite, message, "name another file"));
        }
        let file = JunitFile { path: path.to_owned(), is_forced };
        file.protect()?;
        Ok(file)
    }

    fn protect(&self) -> Result<(), TestError> {
        // Standard output may lead to a file, which is then added to.
        if self.is_forced || !self.path.is_file() || is_stream(&self.path) {
            return Ok(());
        }
        refuse_read_only(&self.path).map_err(|it| TestError::coded(ErrorCode::JunitWrite, it))?;
        if read_text(&self.path).is_ok_and(|old| old.trim().is_empty() || is_report(&old)) {
            return Ok(());
        }
        let message = format!("{} is not a JUnit report", self.path.display());
        let hint = "name another file, or replace this one with --force";
        Err(TestError::new(ErrorCode::JunitWrite, message, hint))
    }

    /// Turns the report of an earlier run into a failure. Otherwise a run that cannot start, or is
    /// killed, would leave a green report for CI to publish.
    pub fn outdate(&self) -> Result<(), TestError> {
        if !self.path.is_file()
            || is_stream(&self.path)
            || !read_text(&self.path).is_ok_and(|old| is_report(&old))
        {
            return Ok(());
        }
        let (name, message) = ("casewise test".to_owned(), "the run did not finish".to_owned());
        let verdict =
            Verdict::Error(Details { kind: "unfinished".into(), text: message.clone(), message });
        let case = junit::Case { name: name.clone(), classname: name.clone(), verdict };
        let report = junit::Report { name, cases: vec![case], system_out: None };
        force_text(&self.path, &report.to_xml())
            .map_err(|error| TestError::coded(ErrorCode::JunitWrite, error))
    }

    /// Writes the whole file, or leaves the old one. Its folder must exist.
    pub fn write(&self, run: &TestRun) -> Result<(), TestError> {
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
            let message = format!(
                "cannot write {}: there is no folder {}",
                self.path.display(),
                folder.display()
            );
            return Err(TestError::new(ErrorCode::JunitWrite, message, "make it first"));
        }
        self.protect()?;
        force_text(&self.path, &run.to_junit())
            .map_err(|error| TestError::coded(ErrorCode::JunitWrite, error))
    }
}

/// Whether the text is XML whose root is `testsuites` or `testsuite`, whichever runner wrote it.
fn is_report(text: &str) -> bool {
    let mut tags = text.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!']));
    let root = tags.next().and_then(|tag| tag.split(|c: char| !c.is_alphanumeric()).next());
    text.trim_start().starts_with('<') && matches!(root, Some("testsuites" | "testsuite"))
}
