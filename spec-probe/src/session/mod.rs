//! Records the HTTP calls that a server under test makes, and replays them with no network.
//!
//! Hooks inside the server's Node or Python runtime (`hooks`) report each call to a `coordinator`
//! in this process. Matching, redaction and storage all happen on this side.
//!
//! Credentials go in two steps: `fields` blanks them by the names that they go under, and the
//! `scrubber` then removes the same values wherever else they occur. A key in a URL's path has no
//! name there, so `keys` learns it from the server's variables, or from its look.

mod body;
mod call;
mod coding;
mod coordinator;
mod escapes;
mod fields;
mod file;
mod hooks;
mod keys;
mod limits;
mod mcpeak;
mod messages;
mod mismatch;
mod placeholders;
mod recording;
mod replay;
mod scrubber;
mod template;
mod variables;
mod xml;

use std::path::{Path, PathBuf};

use casewise::Error;
use casewise::error::error;

use crate::connection::{Secrets, Target};
use crate::test_error::{ErrorCode, TestError};
use coordinator::{Coordinator, Mode};
use fields::Fields;
use hooks::Hooks;
use recording::Recording;
use replay::Replay;
use variables::Variables;

/// A recording or a replay, from before the server starts until after it has ended.
pub struct Session {
    path: PathBuf,
    coordinator: Coordinator,
    hooks: Hooks,
    /// Also knows the secrets among the server's arguments.
    secrets: Secrets,
}

impl Session {
    /// Prepares to record, and gives `target` its hooks.
    ///
    /// `passed_on` names the variables that the user has given it.
    pub fn record(
        path: &Path,
        target: &mut Target,
        passed_on: &[String],
    ) -> Result<Session, TestError> {
        file::check_replaceable(path).map_err(failed)?;
        let recording =
            Recording::new(Variables::of(target, passed_on), Fields::knowing(target.secrets()));
        Session::start(path, target, Mode::Record(recording)).map_err(failed)
    }

    /// Prepares to replay a file of Casewise's or MCPeak's, and gives `target` its hooks.
    pub fn replay(
        path: &Path,
        target: &mut Target,
        passed_on: &[String],
    ) -> Result<Session, TestError> {
        let calls = file::read(path).map_err(failed)?;
        let replay = Replay::new(calls, Variables::of(target, passed_on));
        Session::start(path, target, Mode::Replay(replay)).map_err(failed)
    }

    fn start(path: &Path, target: &mut Target, mode: Mode) -> Result<Session, Error> {
        let recorded_ports = match &mode {
            Mode::Record(_) => None,
            Mode::Replay(replay) => Some(replay.local_ports()),
        };
        let coordinator = Coordinator::start(mode).map_err(|cause| {
            error(format!("cannot listen on loopback: {cause}"), "the server's hooks report there")
        })?;
        let hooks = Hooks::write(&coordinator, recorded_ports).map_err(|cause| {
            error(format!("cannot write the server's hooks: {cause}"), "check the temporary folder")
        })?;
        hooks.attach(target)?;
        Ok(Session { path: path.to_owned(), coordinator, hooks, secrets: target.secrets().clone() })
    }

    /// Fails if the server, which must have started by now, runs without a hook.
    pub(crate) fn check_hooked(&self) -> Result<(), TestError> {
        if self.hooks.were_loaded() {
            return Ok(());
        }
        Err(TestError::new(
            ErrorCode::ExternalSession,
            "no hook loaded in the server, so its calls cannot be recorded or replayed",
            "sessions need a server on Node 20+ or Python 3.9+ that gets NODE_OPTIONS or \
             PYTHONPATH: not a container, and not `python -I`, `-E` or `-S`",
        ))
    }

    /// The calls that a replay has refused since this was last asked.
    pub(crate) fn take_misses(&self) -> Option<String> {
        self.coordinator.take_misses()
    }

    /// Ends the session once the server has ended, and gives lines that tell the user about it.
    ///
    /// A recording is saved only if the run `passed`. A second call does nothing.
    pub fn finish(&self, passed: bool) -> Result<Vec<String>, TestError> {
        let told = match self.coordinator.stop() {
            Some(Mode::Record(recording)) => recording.finish(&self.path, passed),
            Some(Mode::Replay(replay)) => replay.finish(&self.path),
            None => Ok(Vec::new()),
        };
        told.map_err(|error| {
            TestError::coded(
                ErrorCode::ExternalSession,
                self.secrets.redact_quote(&error.to_string()),
            )
        })
    }
}

fn failed(error: Error) -> TestError {
    TestError::coded(ErrorCode::ExternalSession, error)
}
