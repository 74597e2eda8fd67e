//! What the wording of an error gives away: the phrases of SDKs and their validators.

use serde_json::{Map, Value};

use super::exceptions::is_exception;
use super::outcome::Diagnostic;
use super::reply::Reply;

/// JSON-RPC's own codes for a server that could not handle a request, and the code that Python's
/// low-level server gives an exception.
const FAILURE_CODES: [i64; 5] = [-32700, -32600, -32601, -32603, 0];

/// How Zod 3 and 4 start the messages of checks that a JSON Schema can state too.
const ZOD_CHECKS: [&str; 22] = [
    "Too big",
    "Too small",
    "Invalid input:",
    "Invalid option",
    "Invalid string:",
    "Invalid number:",
    "Invalid enum value",
    "Invalid literal value",
    "Invalid discriminator value",
    "Invalid email address",
    "Invalid UUID",
    "Invalid uuid",
    "Invalid ISO ",
    "Invalid datetime",
    "Invalid IPv",
    "Unrecognized key",
    "Required at ",
    "String must contain ",
    "Array must contain ",
    "Number must be ",
    "Expected string,",
    "Expected number,",
];

/// The fault that an error in reply to valid input proves by itself.
pub(super) fn evident_fault(
    reply: &Reply,
    tool: &str,
    input: &Map<String, Value>,
) -> Option<Diagnostic> {
    let text = reply.text();
    if is_from_validator(&text, tool) && !is_refinement(&text, tool) {
        let message = "the server's own validation refuses input that its schema allows";
        return Some(refused(message, tool));
    }
    inner_failure(reply, tool, input)
}

/// The fault of a tool that failed inside, and did not refuse on purpose.
pub(super) fn inner_failure(
    reply: &Reply,
    tool: &str,
    input: &Map<String, Value>,
) -> Option<Diagnostic> {
    let text = reply.text();
    let text = text.trim();
    if is_about_output(text) {
        let message = "the server's SDK found that the result breaks the output schema";
        let hint = "make the tool's result and its `outputSchema` agree";
        return Some(Diagnostic::new("OUTPUT_SCHEMA_MISMATCH", message, hint));
    }
    // Python's SDK gives no reason where the tool did not raise its error on purpose.
    let hint = if text.strip_prefix("Error executing tool ") == Some(tool) {
        "handle this input, or refuse it by raising `ToolError`: \
         Python's SDK hides the text of other exceptions, such as `ValueError`, and logs them \
         to standard error"
    } else if text.starts_with("MCP error -32603")
        || reply.code().is_some_and(|code| FAILURE_CODES.contains(&code))
        || (is_exception(text, input) && !is_from_validator(text, tool))
    {
        "handle this input, or refuse it on purpose, with a tool error in words of your own"
    } else {
        return None;
    };
    Some(Diagnostic::new("SERVER_EXCEPTION", "the tool hit an internal error", hint))
}

/// A refusal that counts as a fault, with the setting that would allow it.
pub(super) fn refused(message: &str, tool: &str) -> Diagnostic {
    let tool = Value::from(tool);
    let hint = format!(
        "if the tool is right to refuse this, say so in its schema, or merge this into the \
         suite's \"casewise\": {{\"tools\": {{{tool}: {{\"errors\": \"deliberate\"}}}}}}"
    );
    Diagnostic::new("VALID_INPUT_REFUSED", message, hint)
}

/// MCPeak's test for `rejectionBasis`.
pub(super) fn verifies_rejection(body: &str, tool: &str) -> bool {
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
pub(super) fn is_about_output(text: &str) -> bool {
    without_code(text).starts_with("Output validation error:")
}

/// The SDK's validator speaks for the tool's own code, such as Zod's `refine` or a validator
/// function of Pydantic's. No schema shows those, so this is a refusal like any other.
fn is_refinement(text: &str, tool: &str) -> bool {
    if is_from_pydantic(text, tool) {
        let mut kinds = text.split("[type=").skip(1).peekable();
        let is_own =
            |kind: &str| ["value_error", "assertion_error"].iter().any(|it| kind.starts_with(it));
        return kinds.peek().is_some() && kinds.all(is_own);
    }
    let Some((_, issues)) = text.split_once(&format!("Invalid arguments for tool {tool}: ")) else {
        return false;
    };
    match serde_json::from_str::<Vec<Value>>(issues) {
        Ok(issues) => issues.iter().all(|issue| issue["code"] == "custom"),
        Err(_) => !issues.lines().any(|line| ZOD_CHECKS.iter().any(|it| line.starts_with(it))),
    }
}

fn without_code(text: &str) -> &str {
    text.trim_start().trim_start_matches("MCP error -32602: ")
}

pub(super) fn is_from_validator(text: &str, tool: &str) -> bool {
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_words_of_runtimes_and_validators_are_told_from_those_of_a_tool() {
        let zod = "MCP error -32602: Input validation error: Invalid arguments for tool t:";
        let pydantic = "Error executing tool t: 1 validation error for tArguments\nn\n ";
        let (threw, refused) = (Some("SERVER_EXCEPTION"), Some("VALID_INPUT_REFUSED"));
        for (text, code) in [
            ("Reduce of empty array with no initial value", threw),
            ("Error: RangeError: Invalid time value", threw),
            ("Error executing tool t: max() arg is an empty sequence", threw),
            ("lookup failed: KeyError: 'k'", threw),
            ("total is not defined", threw),
            ("abc is not defined", None),
            ("Bad date: Invalid time value", None),
            ("Bad link: TypeError: Invalid URL", None),
            (&format!("{zod} Too big: expected number to be <=9 at n"), refused),
            (&format!("{zod} not a zone at tz"), None),
            (&format!(r#"{zod} [{{"code": "too_big"}}]"#), refused),
            (&format!(r#"{zod} [{{"code": "custom"}}]"#), None),
            (&format!("{pydantic} Input should be less than 9 [type=less_than]"), refused),
            (&format!("{pydantic} Value error, odd [type=value_error]"), None),
        ] {
            let reply = Reply::Result(json!({ "isError": true, "content": [{ "text": text }] }));
            let fault = evident_fault(&reply, "t", json!({ "q": "abc" }).as_object().unwrap());
            assert_eq!(fault.map(|fault| fault.code), code, "{text}");
        }
    }
}
