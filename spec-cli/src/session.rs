//! The flags of `casewise test` that record and replay a server's own HTTP calls.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use casewise_probe::{Session, Target, TestError};
use clap::Args;

use crate::report;

#[derive(Args)]
#[group(skip)]
pub struct SessionFlags {
    /// Record the HTTP calls that the server makes, without their credentials (Node and Python)
    #[arg(long, value_name = "FILE", conflicts_with_all = ["session", "determinism", "url"])]
    record_session: Option<PathBuf>,

    /// Answer the server's HTTP calls from a recording, with no network
    #[arg(long, value_name = "FILE", conflicts_with_all = ["determinism", "url"])]
    session: Option<PathBuf>,
}

impl SessionFlags {
    pub fn file(&self) -> Option<&Path> {
        self.record_session.as_deref().or(self.session.as_deref())
    }

    /// Does `run` inside the session that the flags ask for, if any. It says whether the run passed.
    ///
    /// `passed_on` names the variables of `--env`.
    pub fn around(
        &self,
        mut target: Target,
        passed_on: &[String],
        run: impl FnOnce(&Target, Option<Arc<Session>>) -> Result<bool, TestError>,
    ) -> Result<bool, TestError> {
        let session = Arc::new(match (&self.record_session, &self.session) {
            (Some(file), _) => Session::record(file, &mut target, passed_on)?,
            (None, Some(file)) => Session::replay(file, &mut target, passed_on)?,
            (None, None) => return run(&target, None),
        });
        // A run that comes to a report has finished the session itself.
        run(&target, Some(session.clone())).map_err(|error| match session.finish(false) {
            Ok(_) => error,
            // A miss may be why the server did not start, so both are told.
            Err(own) => {
                report::note(error);
                own
            }
        })
    }
}
