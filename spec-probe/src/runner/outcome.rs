//! What became of a case. Its texts hold no secret, and all of it is bounded in size.

use serde::Serialize;
use serde_json::Value;

use crate::suite::{Case, Input};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Status {
    Passed,
    /// Of an operation that got a reply.
    Completed,
    Failed,
    TimedOut,
    Cancelled,
    /// Of an assertion that had no reply to look at, and of what is inconclusive.
    Skipped,
    NotRun,
}

/// Whether a rejection is known to come from validation, rather than from some later failure.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Basis {
    Verified,
    Unverified,
    NotApplicable,
}

/// The result of an operation, or of one assertion.
pub(crate) struct StepResult {
    pub status: Status,
    pub diagnostic: Option<Box<Diagnostic>>,
}

impl StepResult {
    pub fn plain(status: Status) -> StepResult {
        StepResult { status, diagnostic: None }
    }

    pub fn with(status: Status, diagnostic: Diagnostic) -> StepResult {
        StepResult { status, diagnostic: Some(diagnostic.into()) }
    }
}

pub(crate) struct Outcome {
    pub operation: StepResult,
    /// One for each of the case's assertions.
    pub assertions: Vec<StepResult>,
    pub basis: Basis,
    /// The body of an unverified rejection.
    pub rejection_body: Option<String>,
    /// The start of the reply, kept where the case failed or was refused.
    pub reply: Option<String>,
    /// None if no control was sent.
    pub is_control_accepted: Option<bool>,
    /// The input as it was sent, if it had fresh values. Reports must redact it.
    pub renewed: Option<Input>,
}

impl Outcome {
    pub fn new(operation: StepResult, assertions: Vec<StepResult>) -> Outcome {
        Outcome {
            operation,
            assertions,
            basis: Basis::NotApplicable,
            rejection_body: None,
            reply: None,
            is_control_accepted: None,
            renewed: None,
        }
    }

    /// For a case that got no reply, or was never sent.
    pub fn unanswered(case: &Case, operation: StepResult) -> Outcome {
        let assertion = || match operation.status {
            Status::NotRun => StepResult::plain(Status::NotRun),
            _ => StepResult::with(
                Status::Skipped,
                Diagnostic::new(
                    "OPERATION_RESULT_UNAVAILABLE",
                    "there is no result to check",
                    "see why the operation failed",
                ),
            ),
        };
        let assertions = case.assertions.iter().map(|_| assertion()).collect();
        let has_basis = case.expects_rejection() && operation.status != Status::NotRun;
        let basis = if has_basis { Basis::Unverified } else { Basis::NotApplicable };
        Outcome { basis, ..Outcome::new(operation, assertions) }
    }

    /// Fails the case for a cause outside its reply. If it has no reply, that is told as well.
    pub fn spoil(&mut self, mut cause: Diagnostic) {
        if let Some(effect) = self.operation.diagnostic.take() {
            cause.message += &format!("; {}", effect.message);
        }
        let status = match self.operation.status {
            Status::Completed => Status::Failed,
            status => status,
        };
        self.operation = StepResult::with(status, cause);
    }

    pub fn status(&self) -> Status {
        match self.operation.status {
            Status::Completed if self.failures().next().is_some() => Status::Failed,
            Status::Completed if self.doubt().is_some() => Status::Skipped,
            Status::Completed => Status::Passed,
            status => status,
        }
    }

    /// The diagnostics of the assertions that failed.
    pub fn failures(&self) -> impl Iterator<Item = &Diagnostic> {
        let failed = self.assertions.iter().filter(|step| step.status == Status::Failed);
        failed.filter_map(|step| step.diagnostic.as_deref())
    }

    /// Why an answered case shows nothing.
    pub fn doubt(&self) -> Option<&Diagnostic> {
        let is_answered = self.operation.status == Status::Completed;
        let step = self.assertions.iter().find(|step| step.status == Status::Skipped)?;
        step.diagnostic.as_deref().filter(|_| is_answered)
    }

    /// What is wrong with the case, the operation first.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.operation.diagnostic.as_deref().into_iter().chain(self.failures())
    }

    pub fn is_failed(&self) -> bool {
        matches!(self.status(), Status::Failed | Status::TimedOut)
    }

    /// Whether the tool threw, hung or took the server down.
    pub fn is_crash(&self) -> bool {
        let codes = ["SERVER_EXCEPTION", "NOT_A_REJECTION", "OPERATION_FAILED", "CASE_TIMEOUT"];
        self.diagnostics().any(|each| codes.contains(&each.code))
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Diagnostic {
    pub code: &'static str,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<Value>,
    pub hint: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub violations: Vec<Violation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_violations: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Diagnostic {
    pub fn new(code: &'static str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Diagnostic { code, message: message.into(), hint: hint.into(), ..Diagnostic::default() }
    }
}

/// One place where a value does not match a schema.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Violation {
    pub code: &'static str,
    pub path: String,
    pub expected: Value,
    pub actual: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual_chars: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_keys: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_keys_total: Option<usize>,
    pub message: String,
}

/// Why the later cases were not run.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum StopReason {
    Timeout {
        case_id: String,
    },
    AbortSignal {
        #[serde(skip_serializing_if = "Option::is_none")]
        case_id: Option<String>,
    },
    ConnectionLost {
        case_id: String,
        cause: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        exit_code: Option<i32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        signal: Option<String>,
    },
}

impl StopReason {
    pub fn describe(&self) -> String {
        match self {
            StopReason::Timeout { case_id } => format!("stopped: {case_id} timed out"),
            StopReason::AbortSignal { .. } => "stopped: the run was interrupted".into(),
            StopReason::ConnectionLost { case_id, .. } => {
                format!("stopped: the connection was lost in {case_id}")
            }
        }
    }
}
