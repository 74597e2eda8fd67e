//! What to tell a user whose server could not be reached.

use std::io;
use std::time::Duration;

use casewise::error::wording::printable_line;
use reqwest::StatusCode;

use super::text::quote;
use super::{CallError, OpenError, Target};

/// The failure of the first request, with a way out.
pub(super) fn at_start(error: &CallError, target: &Target, timeout: Duration) -> OpenError {
    let message = match error {
        CallError::Timeout => {
            format!("the server did not answer its first request within {timeout:?}")
        }
        CallError::Lost(how) if target.is_command() => format!("{how} before it answered"),
        other => other.to_string(),
    };
    let headers = target.header_names().join("`, `");
    let refused = format!(
        "the server did not take the credentials that were sent in `{headers}`; check the value, \
         with any `Bearer ` before it"
    );
    let hint = match error {
        CallError::Cancelled => "run it again",
        CallError::Http { status: 401, .. } if !headers.is_empty() => &refused,
        CallError::Http { status: 401, .. } => {
            "send credentials in a header: put `Bearer TOKEN` in a variable, and pass \
             `--header-env Authorization=VARIABLE` (over MCP, use `headers`)"
        }
        CallError::Http { status: 403, .. } => "check what the credentials allow",
        CallError::Http { status: 300..=399, .. } => "if you trust that address, use it as the URL",
        CallError::Http { status: 429 | 500.., .. } => "see the server's log, or try again later",
        CallError::Rpc { .. } => "see the server's log for why it refuses to start a session",
        CallError::Timeout if target.is_command() => {
            "check that the command serves MCP on standard input and output, or allow more time"
        }
        CallError::Lost(_) if target.is_command() => {
            "run the command by hand; here it gets only the environment variables that are named"
        }
        _ if target.is_command() => "each message must be one line of JSON-RPC on standard output",
        CallError::Timeout | CallError::Lost(_) => {
            "check that the server is running, and the URL's scheme, host and port"
        }
        _ => "give the URL of a Streamable HTTP endpoint; its path is often /mcp",
    };
    OpenError { is_cancelled: *error == CallError::Cancelled, ..OpenError::new(message, hint) }
}

pub(super) fn status(status: StatusCode, detail: &[u8]) -> CallError {
    let meaning = match status.as_u16() {
        401 => ": credentials are missing or wrong",
        403 => ": access is refused",
        404 | 405 => ": there is no MCP endpoint at this path",
        _ => "",
    };
    let mut message = format!("the server answered HTTP {status}{meaning}");
    let detail = detail.trim_ascii();
    // A page of HTML says nothing in its first bytes.
    if !detail.is_empty() && !detail.starts_with(b"<") {
        message += &format!(" ({})", printable_line(&quote(detail)));
    }
    CallError::Http { status: status.as_u16(), message }
}

pub(super) fn only_sse(status: StatusCode) -> CallError {
    let message = "the server speaks the older HTTP+SSE transport here, not Streamable HTTP";
    CallError::Http { status: status.as_u16(), message: message.to_owned() }
}

/// reqwest's own text has the URL, and leaves the reason to the end of a chain.
pub(super) fn network(error: reqwest::Error) -> CallError {
    let error = error.without_url();
    let mut cause: &(dyn std::error::Error + 'static) = &error;
    while let Some(deeper) = cause.source() {
        cause = deeper;
    }
    let kind = cause.downcast_ref::<io::Error>().map(io::Error::kind);
    CallError::Lost(match kind {
        Some(io::ErrorKind::ConnectionRefused) => {
            "the connection was refused: nothing listens at that address".to_owned()
        }
        _ if error.is_connect() => format!("cannot connect to the server: {cause}"),
        _ => format!("the connection to the server was lost: {cause}"),
    })
}
