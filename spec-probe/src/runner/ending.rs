//! What people are told of how a server's process ended.

use crate::connection::ProcessOutput;

/// How a connection ended, or how it stood at a case.
pub(super) struct Ending {
    /// The case that ended it, if one did.
    pub case_id: Option<String>,
    pub diagnostics: ProcessOutput,
}

/// Our own signals end a server that is slow to leave.
pub(super) fn is_abnormal(diagnostics: &ProcessOutput) -> bool {
    diagnostics.crashed() || diagnostics.exit_code.is_some_and(|code| code != 0)
}

/// With no lines of standard error asked for, only noise on standard output is left to tell.
pub(super) fn describe_process(diagnostics: &ProcessOutput, stderr_lines: usize) -> String {
    let ending = match (diagnostics.exit_code, &diagnostics.signal) {
        _ if stderr_lines == 0 || !is_abnormal(diagnostics) => String::new(),
        (Some(code), _) => format!("Exit code: {code}\n"),
        (_, signal) => format!("Signal: {}\n", signal.as_deref().unwrap_or_default()),
    };
    ending + &diagnostics.describe(stderr_lines)
}
