//! Finds the answer in a chat completion.

use casewise::error::wording::first_words;
use serde_json::{Deserializer, Value};

use super::Answer;

/// How many opening brackets are tried, which keeps the search linear in the length of the text.
const MOST_STARTS: usize = 32;

/// `None` if the body is not a chat completion.
pub(super) fn read(body: &str) -> Option<Answer> {
    let completion: Value = serde_json::from_str(body).ok()?;
    let choice = &completion["choices"][0];
    let message = choice.get("message")?;
    let text = match &message["content"] {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        _ => String::new(),
    };
    let json = if choice["finish_reason"] == "length" {
        // A part of a cut answer may be valid JSON, and would be taken for the whole.
        Err("the reply was cut off at the length limit".into())
    } else if let Some(reason) = message["refusal"].as_str().filter(|reason| !reason.is_empty()) {
        Err(format!("the model declined: {}", first_words(reason, 200)))
    } else {
        json_in(&text)
    };
    Some(Answer { text, json })
}

/// Models that are not held to a schema add thoughts, prose and Markdown fences.
fn json_in(text: &str) -> Result<Value, String> {
    if let Ok(whole @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(text) {
        return Ok(whole);
    }
    let thoughts = text.trim_start().strip_prefix("<think>");
    let text =
        thoughts.and_then(|rest| rest.split_once("</think>")).map_or(text, |(_, answer)| answer);
    if text.trim().is_empty() {
        return Err("the reply is empty".into());
    }
    for (start, _) in text.match_indices(['{', '[']).take(MOST_STARTS) {
        let rest = &text[start..];
        // Brackets in prose, such as "[1]" or "{name}", start no answer.
        if !rest[1..].trim_start().starts_with(['"', '{']) {
            continue;
        }
        return match Deserializer::from_str(rest).into_iter().next() {
            Some(Ok(value)) => Ok(value),
            Some(Err(fault)) => Err(format!("the reply is not valid JSON: {fault}")),
            None => break,
        };
    }
    Err(format!("the reply holds no JSON: {:?}", first_words(text, 80)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn wrapping_is_taken_off() {
        for text in [
            r#"{"a": "</think>"}"#,
            "```json\n{\"a\": \"</think>\"}\n```",
            "See [1], {here}:\n```\n{ \"a\": \"</think>\" }\n```\nDone {\"b\": 2}",
            "<think>{\"b\": 2}</think>\n{\"a\": \"</think>\"}",
        ] {
            assert_eq!(json_in(text), Ok(json!({ "a": "</think>" })), "{text}");
        }
    }

    #[test]
    fn a_part_of_broken_json_is_not_the_answer() {
        let fault = json_in(r#"{"steps": [{"a": 1}, {"a": "#).unwrap_err();
        assert!(fault.contains("not valid JSON"), "{fault}");
        assert!(json_in("import os").unwrap_err().contains("no JSON"));
        assert!(json_in(&"[{".repeat(100_000)).is_err());
    }
}
