//! What a run is given.

use std::sync::Arc;

use casewise::Monitor;

use super::redaction::Redactor;
use super::reset::ResetCommand;
use crate::connection::Target;
use crate::session::Session;
use crate::suite::Suite;

/// How a suite is run.
pub struct RunSettings {
    /// Runs before each pass through the suite.
    pub reset: Option<ResetCommand>,
    /// Go through the suite twice, and compare.
    pub determinism: bool,
    /// How much of the server's standard error is shown after a failure.
    pub stderr_lines: usize,
    /// Ends the run early, with an `aborted` report.
    pub monitor: Arc<dyn Monitor>,
    /// Records or replays the server's own HTTP calls. A run that has a report also finishes it.
    pub session: Option<Arc<Session>>,
}

pub(super) struct Job<'a> {
    pub suite: &'a Suite,
    pub target: &'a Target,
    pub settings: &'a RunSettings,
    /// It knows the secrets of the target and of the suite's inputs.
    pub redactor: Redactor<'a>,
}
