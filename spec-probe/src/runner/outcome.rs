//! What became of a case. Nothing here holds a secret, and all of it is bounded in size.

use serde::Serialize;
use serde_json::Value;

use crate::suite::Case;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Status {
    Passed,
    /// Of an operation that got a reply.
    Completed,
    Failed,
    TimedOut,
    Cancelled,
    /// Of an assertion that had no reply to look at.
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
    /// The start of the reply, kept where the case failed or valid input got an error.
    pub reply: Option<String>,
    /// The tool gave a result, and no error.
    pub is_success: bool,
    /// Invalid input passed with an error that valid input gets too, from a tool that never worked.
    pub is_inconclusive: bool,
}

impl Outcome {
    pub fn new(operation: StepResult, assertions: Vec<StepResult>) -> Outcome {
        Outcome {
            operation,
            assertions,
            basis: Basis::NotApplicable,
            rejection_body: None,
            reply: None,
            is_success: false,
            is_inconclusive: false,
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
            Status::Completed => Status::Passed,
            status => status,
        }
    }

    /// The diagnostics of the assertions that failed.
    pub fn failures(&self) -> impl Iterator<Item = &Diagnostic> {
        let failed = self.assertions.iter().filter(|step| step.status == Status::Failed);
        failed.filter_map(|step| step.diagnostic.as_deref())
    }

    /// Valid input got an error, and nothing showed that to be a fault.
    pub fn excused_error(&self) -> Option<&str> {
        self.reply.as_deref().filter(|_| self.status() == Status::Passed)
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
