//! How opening a connection, or a call on it, can fail.

use std::fmt;
use std::time::Duration;

use casewise::error::error;
use casewise::error::wording::excerpt;
use serde_json::Value;

use super::{ProcessOutput, Secrets};

const MOST_MESSAGE_BYTES: usize = 16_000;

/// Why a request has no result.
#[derive(Debug, Clone, PartialEq)]
pub enum CallError {
    /// The server answered with a JSON-RPC error.
    Rpc {
        /// Such as -32602, for invalid parameters.
        code: i64,
        /// The server's words.
        message: String,
        /// What else it sent.
        data: Option<Value>,
    },
    /// No answer came in time.
    Timeout,
    /// The server is gone, in the way that the text says.
    Lost(String),
    /// The monitor said to stop.
    Cancelled,
    /// The reply does not fit the protocol.
    Malformed(String),
    /// A reply is past a limit of size.
    TooLarge(String),
    /// The pages of a list do not end within the limits.
    Endless(String),
    /// The server answered with an HTTP failure and no JSON-RPC error.
    Http {
        /// Such as 401.
        status: u16,
        /// What that means here.
        message: String,
    },
}

impl CallError {
    /// JSON-RPC's code for a method that the server does not have.
    pub const METHOD_NOT_FOUND: i64 = -32601;
    /// JSON-RPC's code for arguments that the server refuses.
    pub const INVALID_PARAMS: i64 = -32602;

    /// The way out, where it is the same for any request.
    pub fn hint(&self) -> Option<&'static str> {
        matches!(self, CallError::Endless(_)).then_some(
            "the server must go on from the request's `cursor`, and leave `nextCursor` out of its \
             last page",
        )
    }

    /// The error in words, with the limit if it is a time-out.
    pub fn describe(&self, timeout: Duration) -> String {
        match self {
            CallError::Timeout => format!("the server did not answer within {timeout:?}"),
            other => other.to_string(),
        }
    }

    pub(super) fn redacted(mut self, secrets: &Secrets) -> CallError {
        if let CallError::Rpc { data: Some(data), .. } = &mut self {
            secrets.redact_json(data);
        }
        match &mut self {
            CallError::Rpc { message, .. }
            | CallError::Http { message, .. }
            | CallError::Lost(message)
            | CallError::Malformed(message)
            | CallError::Endless(message)
            | CallError::TooLarge(message) => {
                *message = excerpt(secrets.redact_quote(message).as_bytes(), MOST_MESSAGE_BYTES);
            }
            CallError::Timeout | CallError::Cancelled => {}
        }
        self
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            CallError::Rpc { code, message, .. } => {
                write!(f, "the server answered with error {code}: {message}")
            }
            CallError::Timeout => f.write_str("the server did not answer in time"),
            CallError::Cancelled => f.write_str("the request was cancelled"),
            CallError::Malformed(why) => write!(f, "the reply does not fit the protocol: {why}"),
            CallError::Lost(message)
            | CallError::TooLarge(message)
            | CallError::Endless(message)
            | CallError::Http { message, .. } => f.write_str(message),
        }
    }
}

impl std::error::Error for CallError {}

/// Why there is no connection. It holds no secret.
#[derive(Debug, Clone)]
pub struct OpenError {
    /// What happened.
    pub message: String,
    /// What to do about it.
    pub hint: String,
    /// Whether the monitor said to stop.
    pub is_cancelled: bool,
    /// What the server's process showed.
    pub diagnostics: Box<ProcessOutput>,
}

impl OpenError {
    pub(super) fn new(message: impl Into<String>, hint: impl Into<String>) -> OpenError {
        let (message, hint) = (message.into(), hint.into());
        OpenError { message, hint, is_cancelled: false, diagnostics: Box::default() }
    }
}

impl fmt::Display for OpenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for OpenError {}

impl From<OpenError> for casewise::Error {
    fn from(cause: OpenError) -> casewise::Error {
        let printed = cause.diagnostics.describe(ProcessOutput::STDERR_LINES);
        let message = format!("{}\n{printed}", cause.message);
        error(message.trim_end(), cause.hint)
    }
}
