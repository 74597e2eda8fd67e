//! A stand-in for Groq on loopback. It refuses what Groq's documentation says that Groq refuses,
//! and gives the replies that a test has lined up.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::http::{self, Reply, Request};

pub const KEY: &str = "gsk_standin0123456789";
const STRICT_MODELS: [&str; 2] = ["openai/gpt-oss-120b", "openai/gpt-oss-20b"];
/// Has JSON mode, but no schemas.
pub const PLAIN_MODEL: &str = "plain-model";

pub struct Groq {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Groq {
    pub fn start(replies: impl IntoIterator<Item = Reply>) -> Groq {
        Groq::with_key(Some(KEY), replies)
    }

    pub fn with_key(key: Option<&'static str>, replies: impl IntoIterator<Item = Reply>) -> Groq {
        let replies = Mutex::new(VecDeque::from_iter(replies));
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = requests.clone();
        let origin = http::serve(move |request| {
            log.lock().unwrap().push(request.clone());
            let next = || replies.lock().unwrap().pop_front();
            refusal(request, key).or_else(next).unwrap_or_else(|| failure(400, "", "unexpected"))
        });
        Groq { url: format!("{origin}/openai/v1"), requests }
    }

    /// The body of each request so far.
    pub fn requests(&self) -> Vec<Value> {
        let requests = self.requests.lock().unwrap();
        requests.iter().map(|request| serde_json::from_str(&request.body).unwrap()).collect()
    }
}

fn refusal(request: &Request, key: Option<&str>) -> Option<Reply> {
    let body: Value = serde_json::from_str(&request.body).unwrap_or_default();
    let (model, format) = (body["model"].as_str().unwrap_or_default(), &body["response_format"]);
    let unsupported = ["logprobs", "logit_bias", "top_logprobs", "n", "stream", "tools"];
    let is_plain = |message: &Value| message.get("name").is_none() && message["content"] != "";
    let bad = |message| Some(failure(400, "", message));
    if request.line != "POST /openai/v1/chat/completions" {
        Some(failure(404, "unknown_url", "Unknown request URL"))
    } else if request.authorization != key.map(|key| format!("Bearer {key}")) {
        Some(failure(401, "invalid_api_key", "Invalid API Key"))
    } else if !STRICT_MODELS.contains(&model) && model != PLAIN_MODEL {
        Some(failure(404, "model_not_found", &format!("The model `{model}` does not exist")))
    } else if unsupported.iter().any(|name| body.get(name).is_some())
        || !body["messages"].as_array().is_some_and(|all| all.iter().all(is_plain))
    {
        bad("a property is unsupported")
    } else if format["type"] == "json_schema" && model == PLAIN_MODEL {
        bad("This model does not support response format `json_schema`")
    } else if !is_strict(&format["json_schema"]["schema"]) {
        bad("an object is open, or has an optional property")
    } else if format["type"] == "json_object" && !body["messages"].to_string().contains("JSON") {
        bad("'messages' must contain the word 'json'")
    } else {
        None
    }
}

fn is_strict(schema: &Value) -> bool {
    let Some(properties) = schema["properties"].as_object() else {
        return schema.get("items").is_none_or(is_strict);
    };
    let is_required = |name: &str| schema["required"].as_array().unwrap().contains(&name.into());
    schema["additionalProperties"] == false
        && properties.iter().all(|(name, inner)| is_required(name) && is_strict(inner))
}

pub fn failure(status: u16, code: &str, message: &str) -> Reply {
    let error = json!({ "message": message, "type": "invalid_request_error", "code": code });
    Reply::new(status, json!({ "error": error }))
}

pub fn completion(content: impl ToString, finish_reason: &str) -> Reply {
    let message =
        json!({ "role": "assistant", "content": content.to_string(), "reasoning": "Hm." });
    let choice = json!({ "index": 0, "message": message, "finish_reason": finish_reason });
    Reply::new(200, json!({ "id": "chatcmpl-1", "object": "chat.completion", "choices": [choice] }))
}

pub fn says(content: impl ToString) -> Reply {
    completion(content, "stop")
}

/// A plan from `action element value`, with `-` for no element and `;` between steps.
pub fn plan(steps: &str) -> Value {
    let step = |text: &str| {
        let mut words = text.trim().splitn(3, ' ').chain(["", ""]);
        let [action, element, value] = [(); 3].map(|()| words.next().unwrap());
        json!({ "action": action, "element": element.trim_matches('-'), "value": value })
    };
    json!({ "steps": steps.split(';').map(step).collect::<Value>() })
}
