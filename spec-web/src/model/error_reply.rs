//! What an endpoint's error status means, and what to do about it.

use std::time::Duration;

use casewise::Error;
use casewise::error::error;
use casewise::error::wording::first_words;
use serde_json::Value;

use super::settings::Settings;

/// Groq's status for "no capacity just now".
const AT_CAPACITY: u16 = 498;

pub(super) struct ErrorReply {
    status: u16,
    pub retry_after: Option<Duration>,
    code: String,
    message: String,
    /// What the model wrote, where Groq itself found that it does not fit the schema.
    pub failed_generation: Option<String>,
}

impl ErrorReply {
    pub fn new(status: u16, retry_after: Option<&str>, body: &str) -> ErrorReply {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let fault = &json["error"];
        let places = [&fault["message"], fault, &json["message"], &json["detail"]];
        let message = places.into_iter().find_map(Value::as_str).unwrap_or(body);
        let code = fault["code"].as_str().unwrap_or_default();
        let seconds = retry_after.and_then(|text| text.trim().parse().ok());
        ErrorReply {
            status,
            retry_after: seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            code: code.into(),
            message: first_words(message, 400),
            failed_generation: (code == "json_validate_failed")
                .then(|| fault["failed_generation"].as_str().unwrap_or_default().into()),
        }
    }

    /// Whether the same request may succeed later.
    pub fn is_passing(&self) -> bool {
        matches!(self.status, 408 | 429 | AT_CAPACITY | 500 | 502..)
            && self.code != "insufficient_quota"
    }

    /// Whether the request was refused for something that has one of these names.
    pub fn blames(&self, names: &[&str]) -> bool {
        let message = self.message.to_lowercase();
        matches!(self.status, 400 | 422 | 500 | 501)
            && names.iter().any(|name| message.contains(name))
    }

    pub fn into_error(self, settings: &Settings) -> Error {
        let ErrorReply { status, message, .. } = &self;
        let said = if message.is_empty() { String::new() } else { format!(": {message}") };
        error(
            format!("the model at {} answered {status}{said}", settings.origin()),
            self.hint(settings),
        )
    }

    fn hint(&self, settings: &Settings) -> String {
        match (self.status, self.code.as_str()) {
            (_, "model_not_found" | "model_decommissioned") => {
                format!("set CASEWISE_MODEL to a model that it offers, not {:?}", settings.name)
            }
            (401 | 403, _) => match &settings.key {
                Some(key) => format!("check the key in {}", key.name),
                None => "no key was sent: set CASEWISE_MODEL_KEY and CASEWISE_MODEL_URL in one \
                         place. GROQ_API_KEY goes to Groq alone"
                    .into(),
            },
            (300..=308, _) => {
                "redirects are not followed: set CASEWISE_MODEL_URL to the final address".into()
            }
            (404 | 405, _) => {
                "check CASEWISE_MODEL_URL, which mostly ends in /v1, and CASEWISE_MODEL".into()
            }
            (413, _) | (_, "context_length_exceeded") => {
                "the page is too large for this model or account: set another CASEWISE_MODEL".into()
            }
            (429, _) => match self.retry_after {
                Some(wait) => {
                    format!("this is a rate limit: try again in {} s", wait.as_secs().max(1))
                }
                None => "this is a rate limit: try again later".into(),
            },
            _ if self.is_passing() => "the fault is the endpoint's: try again later".into(),
            _ => "check CASEWISE_MODEL and CASEWISE_MODEL_URL".into(),
        }
    }
}
