//! The tool `crawl_page`.

use serde_json::{Value, json};

use super::arguments::setup;
use crate::tools::reply::Answer;
use crate::tools::{Call, Definition, Effect, Reply};

pub(super) const TOOL: Definition = Definition {
    name: "crawl_page",
    title: "Crawl a web page",
    description: "Open a page in Chromium and return its title, inputs, buttons, links and forms \
        as JSON, each with its role, label, CSS selector, XPath and HTML constraints. It clicks \
        nothing. Pass the JSON to write_test as `crawl_data`.",
    arguments,
    required: &["url"],
    // The project's folder may hold the Python to use.
    paths: &["*"],
    effect: Effect::ReadsOutside,
    run,
};

fn arguments() -> Value {
    json!({
        "url": { "type": "string", "description": "The page's http or https address." },
        "storage_state": {
            "type": "string",
            "description": "A Playwright storage state file, for a page behind a login. Written \
                tests refer to it by its path.",
        },
    })
}

fn run(call: &Call) -> Reply {
    let (url, login) = (call.required("url", Call::text)?, call.path("storage_state")?);
    let page = casewise_web::crawl(&setup(call), url, login.as_deref())?;
    Ok(Answer::Json { object: page.to_json(), is_error: false })
}
