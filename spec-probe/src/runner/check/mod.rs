//! Checks one reply against its case's assertions.

mod output;
mod violations;

use casewise::error::suggest;
use casewise::error::wording::counted;
use serde_json::{Map, Value, json};

use super::catalog::Catalog;
use super::outcome::{Basis, Diagnostic, Outcome, Status, StepResult};
use super::phrases;
use super::redaction::{Redactor, shorten};
use super::reply::{INVALID_PARAMS, Reply};
use crate::javascript::by_utf16;
use crate::suite::shape::Shape;
use crate::suite::{Additions, Assertion, Case, ErrorRule};

type Checked = Result<(), Box<Diagnostic>>;

/// The outcome of a `listTools` case.
pub(super) fn listing(case: &Case, tools: &[Value], redactor: &Redactor) -> Outcome {
    let mut names: Vec<_> = tools.iter().filter_map(|tool| tool["name"].as_str()).collect();
    names.sort_by(|a, b| by_utf16(a, b));
    names.dedup();
    completed(case, |assertion| match assertion {
        Assertion::ToolExists(tool) if !names.contains(&tool.as_str()) => {
            let hint = redactor.text(&suggest(tool, names.iter().copied()));
            let message = format!("the server lists no tool `{tool}`");
            Err(Box::new(Diagnostic {
                expected: Some(tool.as_str().into()),
                actual: Some(redactor.strings(&json!(names))),
                ..Diagnostic::new("TOOL_NOT_FOUND", message, hint)
            }))
        }
        _ => Ok(()),
    })
}

/// The outcome of a case whose operation failed, in the shape of MCPeak's.
pub(super) fn failed_operation(
    case: &Case,
    message: &str,
    hint: &str,
    redactor: &Redactor,
) -> Outcome {
    let message = shorten(&redactor.message(message));
    let diagnostic = Diagnostic {
        actual: Some(json!({ "type": "error", "name": "McpClientError", "message": message })),
        ..Diagnostic::new("OPERATION_FAILED", message, hint)
    };
    Outcome::unanswered(case, StepResult::with(Status::Failed, diagnostic))
}

fn completed(case: &Case, check: impl Fn(&Assertion) -> Checked) -> Outcome {
    let step = |assertion| match check(assertion) {
        Ok(()) => StepResult::plain(Status::Passed),
        Err(diagnostic) => StepResult { status: Status::Failed, diagnostic: Some(diagnostic) },
    };
    Outcome::new(StepResult::plain(Status::Completed), case.assertions.iter().map(step).collect())
}

/// A `callTool` case with its reply.
pub(super) struct Call<'a> {
    pub case: &'a Case,
    pub tool: &'a str,
    pub input: &'a Map<String, Value>,
    pub reply: &'a Reply,
    pub additions: &'a Additions,
    pub catalog: &'a Catalog,
    pub redactor: &'a Redactor<'a>,
}

impl Call<'_> {
    pub fn outcome(&self) -> Outcome {
        let Call { case, reply, redactor, .. } = *self;
        if let Some(outcome) = self.failed_call() {
            return outcome;
        }
        let mut outcome = completed(case, |assertion| self.check(assertion));
        if case.expects_rejection() {
            let body = reply.body().ok();
            let text = body.as_ref().and_then(Value::as_str).unwrap_or_default();
            if reply.code() == Some(INVALID_PARAMS) || phrases::verifies_rejection(text, self.tool)
            {
                outcome.basis = Basis::Verified;
            } else {
                outcome.basis = Basis::Unverified;
                outcome.rejection_body = body.map(|body| redactor.excerpt(&body));
            }
        }
        if outcome.status() == Status::Failed
            || ((case.asserts_accepted() || case.asserts_rejected()) && reply.is_error())
        {
            outcome.reply = Some(reply.excerpt(redactor));
        }
        outcome
    }

    /// MCPeak's assertions never see a JSON-RPC error, nor a result that breaks the tool's own
    /// output schema: its client takes both for a failed call.
    fn failed_call(&self) -> Option<Outcome> {
        let is_ours =
            |each: &Assertion| matches!(each, Assertion::Accepted(_) | Assertion::Rejected);
        let assertions = &self.case.assertions;
        if assertions.iter().all(is_ours) {
            return None;
        }
        if let Reply::Error { code, message } = self.reply {
            let hint = if self.case.expects_rejection() {
                "to take error -32602 for a rejection, assert {\"type\": \"rejected\"} alone"
            } else {
                "check the tool and its input"
            };
            let cause = self.redactor.excerpt(&format!("MCP error {code}: {message}").into());
            let mut outcome = failed_operation(
                self.case,
                &self.reply.excerpt(self.redactor),
                hint,
                self.redactor,
            );
            let diagnostic = outcome.operation.diagnostic.as_mut()?;
            diagnostic.actual.as_mut()?["cause"] =
                json!({ "type": "error", "name": "McpError", "message": cause });
            diagnostic.notes.push(cause);
            return Some(outcome);
        }
        if self.reply.is_error() && self.reply.structured_content().is_none() {
            return None;
        }
        let schema = self.catalog.get(self.tool)?.output_validator()?;
        let mismatch = output::check(schema, self.reply, self.redactor).err()?;
        let first = mismatch.violations.first().map(|first| format!(": {}", first.message));
        let message = format!("{}{}", mismatch.message, first.unwrap_or_default());
        let outcome = failed_operation(self.case, &message, &mismatch.hint, self.redactor);
        Some(Outcome { reply: Some(self.reply.excerpt(self.redactor)), ..outcome })
    }

    fn check(&self, assertion: &Assertion) -> Checked {
        match assertion {
            Assertion::IsError(expected) => self.check_is_error(*expected),
            Assertion::Body(shape) => self.check_body(shape),
            Assertion::StructuredContent(shape) => self.check_structured_content(shape),
            Assertion::Accepted(own) => self.check_accepted(*own),
            Assertion::Rejected => self.check_rejected(),
            Assertion::ToolExists(_) => Ok(()),
        }
    }

    fn check_is_error(&self, expected: bool) -> Checked {
        if self.reply.is_error() == expected {
            return Ok(());
        }
        let message = match expected {
            true => "expected a tool error, but the call succeeded",
            false => "expected success, but the tool gave an error",
        };
        let body = self.reply.body().map(|body| self.redactor.excerpt(&body)).unwrap_or_default();
        Err(Box::new(Diagnostic {
            expected: Some(expected.into()),
            actual: Some((!expected).into()),
            notes: body.lines().filter(|line| !line.trim().is_empty()).map(Into::into).collect(),
            ..Diagnostic::new("IS_ERROR_MISMATCH", message, "compare the input with the reply")
        }))
    }

    fn check_body(&self, shape: &Shape) -> Checked {
        let body = self.reply.body().map_err(|none| {
            let hint = "`bodyMatchesSchema` needs exactly one content item, of type text";
            let diagnostic = Diagnostic::new("BODY_EXTRACTION_FAILED", none.reason, hint);
            Diagnostic { actual: Some(none.actual), ..diagnostic }
        })?;
        self.check_shape("BODY_SCHEMA_MISMATCH", "the body", shape, &body)
    }

    fn check_structured_content(&self, shape: &Shape) -> Checked {
        let content = self.reply.structured_content().ok_or_else(|| {
            let code = "STRUCTURED_CONTENT_EXTRACTION_FAILED";
            let hint = "return `structuredContent`, or assert on the body";
            let diagnostic = Diagnostic::new(code, "the result has no structured content", hint);
            Diagnostic { actual: Some("undefined".into()), ..diagnostic }
        })?;
        let code = "STRUCTURED_CONTENT_SCHEMA_MISMATCH";
        self.check_shape(code, "the structured content", shape, content).map_err(|mut mismatch| {
            mismatch.expected = Some(self.redactor.strings(&shape.source));
            mismatch.actual = Some(violations::clip(self.redactor.value(content)).0);
            mismatch
        })
    }

    fn check_shape(&self, code: &'static str, what: &str, shape: &Shape, value: &Value) -> Checked {
        let (violations, total) = violations::find(shape, value, self.redactor);
        if total == 0 {
            return Ok(());
        }
        let message = format!("{what} differs from the schema in {}", counted(total, "place"));
        let diagnostic = Diagnostic::new(code, message, "correct the server, or the schema");
        Err(Diagnostic { violations, total_violations: Some(total), ..diagnostic }.into())
    }

    /// What one reply shows. The other cases of the tool may show more, once they have all run.
    fn check_accepted(&self, own: Option<ErrorRule>) -> Checked {
        if !self.reply.is_error() {
            let schema = self.additions.output_schema(self.tool);
            return schema
                .map_or(Ok(()), |schema| output::check(schema, self.reply, self.redactor));
        }
        let fault = match self.additions.error_rule(self.tool, own) {
            ErrorRule::Allowed => None,
            ErrorRule::Deliberate => phrases::inner_failure(self.reply, self.tool, self.input),
            ErrorRule::Judged => phrases::evident_fault(self.reply, self.tool, self.input),
            ErrorRule::Forbidden => phrases::evident_fault(self.reply, self.tool, self.input)
                .or_else(|| {
                    let hint = "\"errors\" is \"forbidden\" here";
                    Some(Diagnostic::new("VALID_INPUT_REFUSED", "valid input was refused", hint))
                }),
        };
        fault.map_or(Ok(()), |fault| Err(fault.into()))
    }

    fn check_rejected(&self) -> Checked {
        let hint = "check the input against the schema, and answer with a tool error";
        let is_refused = self.reply.is_error() && !phrases::is_about_output(&self.reply.text());
        let (code, message) = match self.reply.code() {
            None | Some(INVALID_PARAMS) if is_refused => {
                let crash = phrases::inner_failure(self.reply, self.tool, self.input);
                return crash.map_or(Ok(()), |crash| Err(crash.into()));
            }
            None | Some(INVALID_PARAMS) => ("INVALID_INPUT_ACCEPTED", "invalid input was accepted"),
            Some(_) => ("NOT_A_REJECTION", "invalid input got a JSON-RPC error other than -32602"),
        };
        Err(Diagnostic::new(code, message, hint).into())
    }
}
