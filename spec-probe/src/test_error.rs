//! What keeps a run from happening or from counting, under MCPeak's codes.

use std::fmt;

/// The codes that scripts find on standard error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorCode {
    /// The flags are wrong.
    Usage,
    /// Something failed on this side, such as standard output.
    Internal,
    /// The suite's name does not end in `.json`.
    SuiteFormat,
    /// The suite cannot be read.
    SuiteRead,
    /// The suite is not UTF-8.
    SuiteEncoding,
    /// The suite is not JSON.
    SuiteJson,
    /// The suite has mistakes.
    SuiteInvalid,
    /// The server cannot be started or reached.
    Connection,
    /// The run cannot be carried out.
    Execution,
    /// A case is too large to report.
    Finalization,
    /// The JUnit file cannot be written.
    JunitWrite,
    /// The reset command failed.
    ResetCommand,
    /// Recording or replaying the server's own HTTP calls failed.
    ExternalSession,
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            ErrorCode::Usage => "CLI_USAGE",
            ErrorCode::Internal => "CLI_INTERNAL_ERROR",
            ErrorCode::SuiteFormat => "SUITE_FORMAT_UNSUPPORTED",
            ErrorCode::SuiteRead => "SUITE_READ_FAILED",
            ErrorCode::SuiteEncoding => "SUITE_ENCODING_INVALID",
            ErrorCode::SuiteJson => "SUITE_JSON_INVALID",
            ErrorCode::SuiteInvalid => "SUITE_VALIDATION_FAILED",
            ErrorCode::Connection => "MCP_CONNECTION_FAILED",
            ErrorCode::Execution => "RUNNER_EXECUTION_FAILED",
            ErrorCode::Finalization => "RUNNER_FINALIZATION_FAILED",
            ErrorCode::JunitWrite => "JUNIT_WRITE_FAILED",
            ErrorCode::ResetCommand => "RESET_COMMAND_FAILED",
            ErrorCode::ExternalSession => "EXTERNAL_SESSION_FAILED",
        })
    }
}

/// A failure that is not a case's. It is shown as `error[CODE]: message`.
#[derive(Debug)]
pub struct TestError {
    code: ErrorCode,
    text: String,
}

impl TestError {
    /// What went wrong, and what to do about it.
    pub fn new(code: ErrorCode, message: impl fmt::Display, hint: impl fmt::Display) -> TestError {
        TestError::detailed(code, message, format_args!("  help: {hint}"))
    }

    /// Gives a code to an error that is already worded.
    pub fn coded(code: ErrorCode, error: impl fmt::Display) -> TestError {
        let text = error.to_string();
        TestError { code, text: text.strip_prefix("error: ").unwrap_or(&text).trim_end().into() }
    }

    pub(crate) fn detailed(
        code: ErrorCode,
        message: impl fmt::Display,
        detail: impl fmt::Display,
    ) -> TestError {
        TestError::coded(code, format_args!("{message}\n{detail}"))
    }

    pub(crate) fn message(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for TestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "error[{}]: {}", self.code, self.text)
    }
}

impl std::error::Error for TestError {}
