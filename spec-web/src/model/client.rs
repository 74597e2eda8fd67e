//! Sends a question, and tries again where that can help.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use casewise::error::error;
use casewise::error::wording::first_words;
use casewise::{Error, Monitor};
use serde_json::{Value, json};

use super::error_reply::ErrorReply;
use super::settings::{ModelUse, Settings};
use super::transport::{Response, SendError, post};
use super::{Answer, Question, reply};
use crate::setup::Setup;

const RETRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// Limits by the minute pass within this. Limits by the day are not worth waiting for.
const MOST_WAITING: Duration = Duration::from_secs(60);
/// Groq counts this against an account's tokens for the minute, along with the prompt.
const MOST_TOKENS: u32 = 3000;
const POLL: Duration = Duration::from_millis(50);

pub(crate) struct LanguageModel {
    settings: Settings,
}

impl LanguageModel {
    /// The model that the user has set up, if any. Nothing is sent yet.
    pub fn find(setup: &Setup, model_use: ModelUse) -> Result<Option<LanguageModel>, Error> {
        Ok(Settings::find(setup, model_use)?.map(|settings| LanguageModel { settings }))
    }

    pub fn name(&self) -> &str {
        &self.settings.name
    }

    pub fn ask(&self, question: &Question, monitor: &dyn Monitor) -> Result<Answer, Error> {
        let mut request = json!({
            "model": self.settings.name,
            "messages": question.messages,
            "temperature": question.temperature,
            "max_completion_tokens": MOST_TOKENS,
            "response_format": {
                "type": "json_schema",
                "json_schema": { "name": question.name, "strict": true, "schema": question.schema },
            },
        });
        let (mut retries, mut waiting_left) = (0, MOST_WAITING);
        loop {
            let response = self.send(&request, monitor)?;
            let body = self.settings.without_key(&String::from_utf8_lossy(&response.body));
            if (200..300).contains(&response.status) {
                return reply::read(&body).ok_or_else(|| self.not_a_completion(&body));
            }
            let refusal = ErrorReply::new(response.status, response.retry_after.as_deref(), &body);
            if let Some(text) = refusal.failed_generation {
                return Ok(Answer { text, json: Err("the reply does not fit the schema".into()) });
            }
            if simplify(&mut request, &refusal) {
                continue;
            }
            let wait = refusal.retry_after.unwrap_or(FIRST_PAUSE * 2u32.pow(retries));
            if !refusal.is_passing() || retries == RETRIES || wait > waiting_left {
                return Err(refusal.into_error(&self.settings));
            }
            log::debug!("the model answered {}: trying again in {wait:?}", response.status);
            pause(wait, monitor)?;
            retries += 1;
            waiting_left -= wait;
        }
    }

    /// A blocking request cannot be interrupted, so it gets a thread that can be left to time out.
    fn send(&self, request: &Value, monitor: &dyn Monitor) -> Result<Response, Error> {
        let Settings { url, key, timeout, .. } = &self.settings;
        let (url, timeout, request) = (url.clone(), *timeout, request.clone());
        let key = key.as_ref().map(|key| key.value.clone());
        let (sender, receiver) = mpsc::channel();
        stop_if_asked(monitor)?;
        thread::spawn(move || sender.send(post(url, key, timeout, &request)));
        let outcome = loop {
            match receiver.recv_timeout(POLL) {
                Ok(outcome) => break outcome,
                Err(RecvTimeoutError::Timeout) => stop_if_asked(monitor)?,
                Err(lost) => break Err(SendError::Connection(lost.to_string())),
            }
        };
        let origin = self.settings.origin();
        match outcome {
            Ok(response) => Ok(response),
            Err(SendError::TooLarge) => Err(error(
                format!("the reply of the model at {origin} is larger than 1 MiB"),
                "check that CASEWISE_MODEL_URL is an OpenAI-compatible endpoint",
            )),
            Err(SendError::TimedOut) => Err(error(
                format!("the model at {origin} timed out after {} s", timeout.as_secs()),
                "try again, or allow more seconds with CASEWISE_MODEL_TIMEOUT",
            )),
            Err(SendError::Connection(cause)) => Err(error(
                format!("the connection to the model at {origin} failed: {cause}"),
                "check the network and CASEWISE_MODEL_URL, and that a local server is running",
            )),
        }
    }

    fn not_a_completion(&self, body: &str) -> Error {
        let origin = self.settings.origin();
        error(
            format!(
                "the reply of the model at {origin} is not a chat completion: {:?}",
                first_words(body, 200)
            ),
            "check that CASEWISE_MODEL_URL is an OpenAI-compatible endpoint",
        )
    }
}

/// Takes out of the request what this model does not support. Prompts describe the form of the
/// answer too, and every answer is checked, so nothing rests on the schema.
fn simplify(request: &mut Value, refusal: &ErrorReply) -> bool {
    let Some(request) = request.as_object_mut() else { return false };
    if refusal.blames(&["response_format", "response format", "schema", "json_object", "strict"])
        && let Some(format) = request.remove("response_format")
    {
        if format["type"] == "json_schema" {
            request.insert("response_format".into(), json!({ "type": "json_object" }));
        }
        return true;
    }
    ["max_completion_tokens", "temperature"]
        .into_iter()
        .any(|name| refusal.blames(&[name]) && request.remove(name).is_some())
}

fn pause(wait: Duration, monitor: &dyn Monitor) -> Result<(), Error> {
    let started = Instant::now();
    while let Some(left) = wait.checked_sub(started.elapsed()) {
        stop_if_asked(monitor)?;
        thread::sleep(left.min(POLL));
    }
    Ok(())
}

fn stop_if_asked(monitor: &dyn Monitor) -> Result<(), Error> {
    if monitor.should_stop() {
        return Err(error("stopped while waiting for the model", "nothing was written"));
    }
    Ok(())
}
