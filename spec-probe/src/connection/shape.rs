//! What the protocol asks of a reply. Keys that it does not know are let through.

use serde_json::Value;

use super::CallError;

pub(super) const MOST_MESSAGE_BYTES: usize = 16 << 20;
/// Once parsed, a value takes many times the two bytes that it can be written in.
const MOST_VALUES: usize = 500_000;

pub(super) fn too_large() -> CallError {
    let mib = MOST_MESSAGE_BYTES >> 20;
    CallError::TooLarge(format!("the server sent a message of more than {mib} MiB"))
}

/// Refuses JSON that would take too much memory to parse.
pub(super) fn size(json: &[u8]) -> Result<(), CallError> {
    if json.len() > MOST_VALUES && count_values(json) > MOST_VALUES {
        let message = format!("the server sent a message of more than {MOST_VALUES} values");
        return Err(CallError::TooLarge(message));
    }
    Ok(())
}

fn count_values(json: &[u8]) -> usize {
    let (mut count, mut in_string, mut escaped) = (0, false, false);
    for byte in json {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}

/// The result or the error in a JSON-RPC response.
pub(super) fn outcome(mut message: Value) -> Result<Value, CallError> {
    let malformed = |why: &str| Err(CallError::Malformed(why.to_owned()));
    if message.get("jsonrpc").and_then(Value::as_str) != Some("2.0") {
        return malformed("`jsonrpc` is not \"2.0\"");
    }
    let mut take = |key| message.get_mut(key).map(Value::take).filter(|value| !value.is_null());
    match (take("result"), take("error")) {
        (Some(result), None) if result.is_object() => Ok(result),
        (Some(_), None) => malformed("`result` is not an object"),
        (None, Some(error)) => match (error["code"].as_i64(), error["message"].as_str()) {
            (Some(code), Some(message)) => Err(CallError::Rpc {
                code,
                message: message.to_owned(),
                data: error.get("data").cloned(),
            }),
            _ => malformed("`error` needs an integer `code` and a string `message`"),
        },
        (Some(_), Some(_)) => malformed("it has both `result` and `error`"),
        (None, None) => malformed("it has neither `result` nor `error`"),
    }
}

/// Whether the server wants the request again before it gives the result.
pub(super) fn is_unfinished(result: &Value) -> bool {
    result["resultType"] == "input_required"
}

/// The `requestState` of an unfinished result. This client declares no capability, so a state to
/// send back is all that a server may ask of it.
pub(super) fn request_state(result: &Value) -> Result<&str, String> {
    let requests = &result["inputRequests"];
    if !requests.is_null() && requests.as_object().is_none_or(|requests| !requests.is_empty()) {
        return Err("it asks for input, which this client did not offer to give".to_owned());
    }
    let state = result["requestState"].as_str();
    state.ok_or_else(|| "it is `input_required`, but has no string `requestState`".to_owned())
}

pub(super) fn tool_result(result: &Value) -> Result<(), String> {
    if !matches!(result["isError"], Value::Null | Value::Bool(_)) {
        return Err("`isError` is not a boolean".to_owned());
    }
    // The official clients take a missing list for an empty one.
    if result.get("content").is_none() {
        return Ok(());
    }
    let is_broken = |item: &Value| item["type"] == "text" && !item["text"].is_string();
    match items(result, "content", "type")?.iter().position(is_broken) {
        Some(at) => Err(format!("`content[{at}]` has no string `text`")),
        None => Ok(()),
    }
}

pub(super) fn resource(result: &Value) -> Result<(), String> {
    let is_broken = |item: &Value| !item["text"].is_string() && !item["blob"].is_string();
    match items(result, "contents", "uri")?.iter().position(is_broken) {
        Some(at) => Err(format!("`contents[{at}]` has neither `text` nor `blob`")),
        None => Ok(()),
    }
}

pub(super) fn prompt(result: &Value) -> Result<(), String> {
    let is_broken = |message: &Value| !message["content"]["type"].is_string();
    match items(result, "messages", "role")?.iter().position(is_broken) {
        Some(at) => Err(format!("`messages[{at}]` has no `content` with a `type`")),
        None => Ok(()),
    }
}

/// The array under `list`, if each of its items has a string under `key`.
pub(super) fn items<'a>(result: &'a Value, list: &str, key: &str) -> Result<&'a [Value], String> {
    let items = result[list].as_array().ok_or_else(|| format!("`{list}` is not an array"))?;
    match items.iter().position(|item| !item[key].is_string()) {
        Some(at) => Err(format!("`{list}[{at}]` has no string `{key}`")),
        None => Ok(items),
    }
}
