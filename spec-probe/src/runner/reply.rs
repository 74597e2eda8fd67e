//! A server's reply to a call.

use serde_json::Value;

use super::redaction::{Redactor, shorten};
use crate::connection::{CallError, parse_json};

pub(crate) const INVALID_PARAMS: i64 = CallError::INVALID_PARAMS;

#[derive(Clone)]
pub(crate) enum Reply {
    /// The `result` of `tools/call`, which may be a tool error.
    Result(Value),
    /// A JSON-RPC error.
    Error { code: i64, message: String },
}

/// Why a result has no body, and what was found instead.
pub(super) struct NoBody {
    pub reason: String,
    pub actual: Value,
}

impl Reply {
    pub fn is_error(&self) -> bool {
        match self {
            Reply::Result(result) => result["isError"] == true,
            Reply::Error { .. } => true,
        }
    }

    pub fn code(&self) -> Option<i64> {
        match self {
            Reply::Result(_) => None,
            Reply::Error { code, .. } => Some(*code),
        }
    }

    /// Everything that it says in words.
    pub fn text(&self) -> String {
        match self {
            Reply::Error { message, .. } => message.clone(),
            Reply::Result(result) => {
                let items = result["content"].as_array().into_iter().flatten();
                items.filter_map(|item| item["text"].as_str()).collect::<Vec<_>>().join("\n")
            }
        }
    }

    pub fn structured_content(&self) -> Option<&Value> {
        match self {
            Reply::Result(result) => result.get("structuredContent"),
            Reply::Error { .. } => None,
        }
    }

    /// The one text item: the object or array that it spells, or else the text itself.
    pub(super) fn body(&self) -> Result<Value, NoBody> {
        let content = match self {
            Reply::Result(result) => result["content"].as_array().map_or(&[][..], Vec::as_slice),
            Reply::Error { message, .. } => return Ok(message.as_str().into()),
        };
        let [item] = content else {
            let reason = format!("the result has {} content items", content.len());
            return Err(NoBody { reason, actual: content.len().into() });
        };
        let Some(text) = item["text"].as_str().filter(|_| item["type"] == "text") else {
            let kind = shorten(item["type"].as_str().unwrap_or("unknown"));
            return Err(NoBody {
                reason: format!("the content is of type {kind}"),
                actual: kind.into(),
            });
        };
        Ok(match parse_json(text.as_bytes()) {
            Ok(value @ (Value::Object(_) | Value::Array(_))) => value,
            _ => text.into(),
        })
    }

    /// One short line for people.
    pub fn excerpt(&self, redactor: &Redactor) -> String {
        let shown = match (self.structured_content(), self.text(), self) {
            (Some(structured), _, _) if !self.is_error() => redactor.excerpt(structured),
            (_, text, Reply::Result(result)) if text.is_empty() => redactor.excerpt(result),
            (_, text, _) => redactor.excerpt(&text.into()),
        };
        match self.code() {
            Some(code) => format!("JSON-RPC error {code}: {shown}"),
            None if self.is_error() => format!("tool error: {shown}"),
            None => shown,
        }
    }
}
