//! A language model behind an OpenAI-compatible endpoint. It is only ever asked for JSON.

mod client;
mod describe;
mod env_file;
mod refusal;
mod reply;
mod settings;

use serde::Serialize;
use serde_json::Value;

pub(crate) use client::Model;
pub(crate) use describe::{describe, public_address};
pub use settings::ModelOptions;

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

/// Another party's text as one short line, which cannot move a terminal's cursor.
pub(crate) fn excerpt(text: &str, limit: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
