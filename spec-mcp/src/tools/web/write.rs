//! The tool `write_test`.

use casewise_web::{Page, WriteOptions};
use serde_json::{Value, json};

use super::arguments::{output_dir, output_dir_schema, setup};
use crate::tools::reply::Answer;
use crate::tools::{Call, Definition, Effect, Reply, ToolError};

pub(super) const TOOL: Definition = Definition {
    name: "write_test",
    title: "Write tests for a web page",
    description: "Write a pytest and Playwright file, generated_tests/test_<slug>.py, and return \
        its path. Without `instruction`, no model is needed: a form's HTML constraints become a \
        spec beside the file, and its boundary cases become tests. Valid cases must be accepted; \
        invalid ones are sent past the browser's validation and must be refused. To add rules, \
        edit the spec and call this again. RUNNING THE TESTS SUBMITS THE FORM, once or more for each case.",
    arguments,
    required: &["crawl_data"],
    paths: &["*"],
    effect: Effect::Writes,
    run,
};

fn arguments() -> Value {
    json!({
        "crawl_data": { "type": "string", "description": "The JSON that crawl_page returned." },
        "instruction": {
            "type": "string",
            "description": "What to test, in plain English, for a model to plan. Leave it out \
                to test a form's boundaries.",
        },
        "output_dir": output_dir_schema(),
        "show_browser": { "type": "boolean", "description": "Show the browser when the tests run." },
        "form": {
            "type": "string",
            "description": "Which form: its number from 1, id, name or label. The default is \
                the largest.",
        },
        "example": {
            "type": "array",
            "items": { "type": "string" },
            "description": "Real values, each as NAME=VALUE: the ordinary value of that field.",
        },
        "success": signs("What an accepted submission looks like, if the default cannot tell."),
        "refusal": signs("What a refused submission looks like, if the default cannot tell."),
        "trust_browser": {
            "type": "boolean",
            "description": "Count the browser's own validation as a refusal.",
        },
        "force": {
            "type": "boolean",
            "description": "Replace the test file and its support file, casewise_web.py, even if \
                they were edited.",
        },
    })
}

fn signs(description: &str) -> Value {
    json!({
        "type": "object",
        "description": format!("{description} All that are given must hold."),
        "properties": {
            "text": { "type": "string", "description": "Text that the page shows." },
            "url": { "type": "string", "description": "A part of the page's address." },
            "selector": { "type": "string", "description": "An element that is shown." },
            "status": { "type": "integer", "description": "The HTTP status of the answer." },
        },
        "additionalProperties": false,
    })
}

/// Text, or the JSON of what a client sent in its place.
fn loose_text(call: &Call, name: &str) -> Result<Option<String>, ToolError> {
    match call.arguments.get(name) {
        Some(value @ (Value::Object(_) | Value::Number(_))) => Ok(Some(value.to_string())),
        _ => Ok(call.text(name)?.map(str::to_owned)),
    }
}

fn run(call: &Call) -> Reply {
    let output_dir = output_dir(call)?;
    let page = Page::from_json(&call.required("crawl_data", loose_text)?)?;
    let options = WriteOptions {
        output_dir,
        instruction: call.text("instruction")?.map(str::to_owned),
        form: loose_text(call, "form")?,
        storage_state: None,
        success: call.value("success")?,
        refusal: call.value("refusal")?,
        trust_browser: call.value("trust_browser")?,
        examples: call.texts("example")?,
        show_browser: call.flag("show_browser")?,
        force: call.flag("force")?,
    };
    let written = casewise_web::write(&setup(call), &page, &options)?;
    Ok(Answer::Texts(vec![written.test_file.display().to_string(), written.to_string()]))
}
