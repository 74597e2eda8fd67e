//! The `error` of a step that failed.

use std::time::Instant;

use serde::Serialize;
use serde_json::{Value, json};

use super::reply;
use crate::check::Check;
use crate::connection::{CallError, OpenError, ProcessOutput, Secrets, Target};
use crate::overview;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum StepErrorKind {
    NotConnected,
    ConnectionFailed,
    InvalidArguments,
    ExecutionError,
    ToolNotFound,
    ResourceNotFound,
    PromptNotFound,
}

/// What went wrong in a step, and what to do about it.
#[derive(Debug, Serialize)]
pub struct StepError {
    error_type: StepErrorKind,
    pub(super) message: String,
    details: Box<Value>,
    suggestion: String,
}

impl StepError {
    pub(super) fn new(
        kind: StepErrorKind,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> StepError {
        let (message, suggestion) = (message.into(), hint.into());
        StepError { error_type: kind, message, details: json!({}).into(), suggestion }
    }

    pub(super) fn of_opening(error: OpenError, target: &Target) -> StepError {
        let mut problem =
            StepError::new(StepErrorKind::ConnectionFailed, error.message, error.hint);
        problem.add_diagnostics(&error.diagnostics);
        problem.with("url", target.to_string())
    }

    /// An `execution_error`, until more is known.
    pub(super) fn of_call(error: CallError) -> StepError {
        let hint = match error {
            CallError::Lost(_) => "call `connect_to_server` to start again",
            CallError::Timeout => {
                "the server may still be at work; check before repeating the call"
            }
            _ => "see the message, and the server's log",
        };
        let problem =
            StepError::new(StepErrorKind::ExecutionError, error.describe(Check::TIMEOUT), hint);
        match error {
            CallError::Rpc { code, data, .. } => problem.with("code", code).with("data", data),
            _ => problem,
        }
    }

    pub(super) fn with(mut self, key: &str, detail: impl Into<Value>) -> StepError {
        self.details[key] = detail.into();
        self
    }

    pub(super) fn retyped(self, kind: StepErrorKind, hint: impl Into<String>) -> StepError {
        StepError { error_type: kind, suggestion: hint.into(), ..self }
    }

    /// Adds what the process printed, where that may explain the failure.
    pub(super) fn add_diagnostics(&mut self, diagnostics: &ProcessOutput) {
        let is_relevant = matches!(
            self.error_type,
            StepErrorKind::ConnectionFailed
                | StepErrorKind::NotConnected
                | StepErrorKind::ExecutionError
        );
        if is_relevant && *diagnostics != ProcessOutput::default() {
            self.details["diagnostics"] = overview::diagnostics(diagnostics);
        }
    }

    pub(super) fn redact(&mut self, secrets: &Secrets) {
        self.message = secrets.redact_quote(&self.message);
        self.suggestion = secrets.redact(&self.suggestion);
        secrets.redact_json(&mut self.details);
    }

    /// The result of `connect_to_server`, when it was refused for this reason.
    pub fn into_connect_result(self) -> Value {
        reply::failure(self, json!({ "connection": null }), Instant::now())
    }

    /// The result of `test_server`, when it was refused for this reason.
    pub fn into_check_result(self) -> Value {
        json!({
            "success": false,
            // What is no URL or command cannot be searched for its secrets.
            "server_url": "",
            "connection": null,
            "capabilities": {},
            "error": self.message,
            "suggestion": self.suggestion,
            "warnings": [],
            "metadata": { "total_time_ms": 0.0, "request_time_ms": 0.0 },
        })
    }
}

impl From<casewise::Error> for StepError {
    fn from(error: casewise::Error) -> StepError {
        let first = error.diagnostics().first();
        let message = first.map_or_else(|| error.to_string(), |first| first.message().to_owned());
        StepError::new(
            StepErrorKind::InvalidArguments,
            message,
            first.map_or("", |first| first.hint()),
        )
    }
}
