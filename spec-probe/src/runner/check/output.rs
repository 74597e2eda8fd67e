//! Checks structured content against a tool's output schema, in full JSON Schema.

use jsonschema::Validator;

use super::violations::{MOST_LISTED, clip};
use crate::connection::REDACTED;
use crate::runner::outcome::{Diagnostic, Violation};
use crate::runner::redaction::{Redactor, is_secret_key, shorten};
use crate::runner::reply::Reply;

const CODE: &str = "OUTPUT_SCHEMA_MISMATCH";
const HINT: &str = "make the tool's result and its `outputSchema` agree";

pub(super) fn check(
    schema: &Validator,
    reply: &Reply,
    redactor: &Redactor,
) -> Result<(), Box<Diagnostic>> {
    let Some(content) = reply.structured_content() else {
        let message = "the tool has an output schema, but gave no structured content";
        return Err(Diagnostic::new(CODE, message, HINT).into());
    };
    if schema.is_valid(content) {
        return Ok(());
    }
    let mut errors = schema.iter_errors(content);
    let mut violations = Vec::new();
    for error in errors.by_ref().take(MOST_LISTED) {
        let pointer = error.instance_path().to_string();
        let path = shorten(&redactor.text(&path_of(&pointer)));
        let (actual, actual_chars) = match pointer.split('/').any(is_secret_key) {
            true => (REDACTED.into(), None),
            false => clip(redactor.value(error.instance())),
        };
        let fault = redactor.text(&error.masked_with("the value").to_string());
        violations.push(Violation {
            code: "SCHEMA_VIOLATION",
            message: format!("{path}: {}", shorten(&fault)),
            path,
            expected: error.schema_path().to_string().into(),
            actual,
            actual_chars,
            ..Violation::default()
        });
    }
    let message = "the structured content does not match the output schema";
    let total_violations = Some(violations.len() + errors.count());
    Err(Diagnostic { violations, total_violations, ..Diagnostic::new(CODE, message, HINT) }.into())
}

/// `/rows/0/id` as `$.rows[0].id`, like the paths of the other assertions.
fn path_of(pointer: &str) -> String {
    let step = |token: &str| match token.parse::<usize>() {
        Ok(_) => format!("[{token}]"),
        Err(_) => format!(".{}", token.replace("~1", "/").replace("~0", "~")),
    };
    pointer.split('/').skip(1).map(step).fold("$".to_owned(), |path, step| path + &step)
}
