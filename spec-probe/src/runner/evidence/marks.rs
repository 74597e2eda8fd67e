//! What the wording of an error gives away: the phrases of SDKs and of language runtimes.

use crate::runner::check::{INVALID_PARAMS, RELAX, Reply};
use crate::runner::outcome::Diagnostic;

/// JSON-RPC's own codes for a server that could not handle a request, and the code that Python's
/// low-level server gives an exception.
const FAILURE_CODES: [i64; 5] = [-32700, -32600, -32601, -32603, 0];

/// How JavaScript, Python, Java, .NET, Go and Rust word a slip of the programmer's.
const EXCEPTIONS: [&str; 22] = [
    "Cannot read properties of",
    "Cannot set properties of",
    "Cannot destructure property",
    " is not a function",
    " is not iterable",
    "Maximum call stack size exceeded",
    "TypeError:",
    "ReferenceError:",
    "Traceback (most recent call last)",
    "'NoneType' object",
    "unsupported operand type",
    "list index out of range",
    "AttributeError:",
    "IndexError:",
    "KeyError:",
    "ZeroDivisionError:",
    "NullPointerException",
    "IndexOutOfBoundsException",
    "Object reference not set",
    "runtime error: ",
    "panicked at",
    "Unhandled exception",
];

const ABSENCES: [&str; 7] =
    ["not found", "no such", "not exist", "n't exist", "enoent", "no match", "no results"];

/// The fault that an error in reply to valid input proves by itself.
pub(crate) fn fault(reply: &Reply, tool: &str) -> Option<Diagnostic> {
    let text = reply.text();
    let text = text.trim();
    if is_about_output(text) {
        let message = "the server's SDK found that the result breaks the output schema";
        let hint = "make the tool's result and its `outputSchema` agree";
        return Some(Diagnostic::new("OUTPUT_SCHEMA_MISMATCH", message, hint));
    }
    if is_from_validator(text, tool) {
        let message = "the server's own validation refuses input that its schema allows";
        return Some(Diagnostic::new("VALID_INPUT_REFUSED", message, RELAX));
    }
    // Python's SDK gives no reason where the tool did not raise its error on purpose.
    let is_exception = text.strip_prefix("Error executing tool ") == Some(tool)
        || text.starts_with("MCP error -32603")
        || reply.code().is_some_and(|code| FAILURE_CODES.contains(&code))
        || EXCEPTIONS.iter().any(|phrase| text.contains(phrase));
    is_exception.then(|| {
        let hint = "handle this input, or refuse it on purpose, with a tool error";
        Diagnostic::new("SERVER_EXCEPTION", "valid input made the tool fail inside", hint)
    })
}

/// MCPeak's test for `rejectionBasis`.
pub(crate) fn verifies_rejection(body: &str, tool: &str) -> bool {
    let body = body.trim();
    body.starts_with("MCP error -32602:")
        || body.starts_with("Input validation error:")
        || is_from_pydantic(body, tool)
        || is_from_mcpeak_mock(body, tool)
}

/// It writes a line for each fault, and then two of advice. Each starts with an arrow.
fn is_from_mcpeak_mock(body: &str, tool: &str) -> bool {
    let lines: Vec<_> = body.lines().collect();
    let [faults @ .., basis, _] = lines.as_slice() else { return false };
    let start = format!("→ 툴 '{tool}' ");
    !faults.is_empty()
        && faults.iter().all(|fault| fault.starts_with(&start))
        && basis.starts_with("→ ")
        && basis.contains("inputSchema")
}

/// The tool ran, and its SDK refused the result.
pub(crate) fn is_about_output(text: &str) -> bool {
    without_code(text).starts_with("Output validation error:")
}

/// The TypeScript SDK turns a thrown -32602 into a tool error.
pub(super) fn blames_parameters(reply: &Reply) -> bool {
    reply.code() == Some(INVALID_PARAMS) || reply.text().starts_with("MCP error -32602:")
}

/// It says that something is not there, which is about the server's data and not its limits.
pub(super) fn reports_absence(text: &str) -> bool {
    let text = text.to_lowercase();
    ABSENCES.iter().any(|phrase| text.contains(phrase))
}

fn without_code(text: &str) -> &str {
    text.trim_start().trim_start_matches("MCP error -32602: ")
}

fn is_from_validator(text: &str, tool: &str) -> bool {
    let starts = ["Input validation error:", "failed to deserialize parameters:"];
    let text = without_code(text);
    starts.iter().any(|start| text.starts_with(start))
        || text.starts_with(&format!("Invalid arguments for tool {tool}:"))
        || is_from_pydantic(text, tool)
}

/// `Error executing tool T: N validation errors for TArguments`.
fn is_from_pydantic(text: &str, tool: &str) -> bool {
    let rest = || {
        let counted = text.strip_prefix("Error executing tool ")?.strip_prefix(tool)?;
        let digits = counted.strip_prefix(": ")?.strip_prefix(|c: char| c.is_ascii_digit())?;
        let noun = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        let rest = noun.strip_prefix(" validation error")?;
        let model = rest.strip_prefix('s').unwrap_or(rest).strip_prefix(" for ")?;
        model.strip_prefix(tool)?.strip_prefix("Arguments")
    };
    rest().is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_'))
}
