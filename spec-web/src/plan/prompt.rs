//! Asks for a plan.

use casewise::error::wording::first_words;
use serde_json::json;

use super::catalogue::Catalogue;
use super::step::Action;
use crate::model::{Message, Question, public_address};
use crate::page::Page;

const TEMPERATURE: f64 = 0.3;
/// How much of a faulty reply is shown to the model again.
const LONGEST_ECHO: usize = 3000;

pub(super) fn question(page: &Page, catalogue: &Catalogue, instruction: &str) -> Question {
    let actions = Action::ALL.map(|(action, usage)| format!("- {}: {usage}", action.name()));
    let rules = include_str!("prompt.txt").replace("{actions}", &actions.join("\n"));

    let address = first_words(&public_address(&page.url), 200);
    let mut lines = vec![
        "Page:".to_owned(),
        json!({ "title": first_words(&page.title, 200), "url": address }).to_string(),
        "Elements:".to_owned(),
    ];
    lines.extend(catalogue.entries.iter().map(|entry| entry.line.clone()));
    if catalogue.left_out > 0 {
        lines.push(format!("({} more are not listed)", catalogue.left_out));
    }
    lines.push(format!("\nInstruction: {instruction}"));

    let keys: Vec<_> = catalogue.keys().chain([""]).collect();
    let step = json!({
        "type": "object",
        "properties": {
            "action": { "type": "string", "enum": Action::ALL.map(|(action, _)| action) },
            "element": { "type": "string", "enum": keys },
            "value": { "type": "string" },
        },
        "required": ["action", "element", "value"],
        "additionalProperties": false,
    });
    Question {
        messages: vec![Message::System(rules), Message::User(lines.join("\n"))],
        name: "test_plan",
        schema: json!({
            "type": "object",
            "properties": { "steps": { "type": "array", "items": step } },
            "required": ["steps"],
            "additionalProperties": false,
        }),
        temperature: TEMPERATURE,
    }
}

/// Goes on with the conversation, so that the model can correct its reply.
pub(super) fn add_mistakes(question: &mut Question, reply: &str, mistakes: &[String]) {
    // Endpoints refuse an empty message.
    let echo = if reply.trim().is_empty() { "{}".into() } else { first_words(reply, LONGEST_ECHO) };
    question.messages.push(Message::Assistant(echo));
    question.messages.push(Message::User(format!(
        "That plan cannot be used:\n- {}\nReply with the whole plan, corrected, as JSON.",
        mistakes.join("\n- ")
    )));
}
