//! A language model behind an OpenAI-compatible endpoint. It is only ever asked for JSON.

mod client;
mod describe;
mod env_file;
mod error_reply;
mod reply;
mod settings;
mod transport;

use serde::Serialize;
use serde_json::Value;

pub(crate) use client::LanguageModel;
pub(crate) use describe::{describe, public_address};
pub(crate) use settings::ModelUse;

/// One turn of a conversation.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "role", content = "content", rename_all = "lowercase")]
pub(crate) enum Message {
    System(String),
    User(String),
    Assistant(String),
}

/// A conversation, and the form that its answer must have.
pub(crate) struct Question {
    pub messages: Vec<Message>,
    /// Endpoints ask for a name with each schema.
    pub name: &'static str,
    /// Strict mode needs every property required, and no others allowed.
    pub schema: Value,
    pub temperature: f64,
}

/// What the model said. Nothing in it is to be trusted.
pub(crate) struct Answer {
    pub text: String,
    /// The JSON in the text, or why there is none, in words that the model can act on.
    pub json: Result<Value, String>,
}
