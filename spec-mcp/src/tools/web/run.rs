//! The tool `run_test`.

use casewise_web::RunOptions;
use serde_json::{Value, json};

use super::arguments::{output_dir, output_dir_schema, setup};
use crate::tools::reply::Answer;
use crate::tools::{Call, Definition, Effect, Reply};

pub(super) const TOOL: Definition = Definition {
    name: "run_test",
    title: "Run the tests of a web page",
    description: "Run a written test file in pytest and Chromium. THIS SUBMITS THE PAGE'S FORM, \
        once or more for each case. Returns a summary and the path of the HTML report, \
        test_results/report_<time>.html. If an element is lost, its locator is healed once and \
        the file is run again.",
    arguments,
    required: &[],
    paths: &["*"],
    effect: Effect::ActsOutside,
    run,
};

fn arguments() -> Value {
    json!({
        "crawl_data": {
            "type": "string",
            "description": "Not needed: healing crawls the page again by itself.",
        },
        "output_dir": output_dir_schema(),
        "test_file": {
            "type": "string",
            "description": "The file to run. The default is the one written last.",
        },
        "show_browser": { "type": "boolean", "description": "Show the browser." },
    })
}

fn run(call: &Call) -> Reply {
    let options = RunOptions {
        output_dir: output_dir(call)?,
        test_file: call.text("test_file")?.map(Into::into),
        show_browser: call.flag("show_browser")?,
    };
    let report = casewise_web::run(&setup(call), &options)?;
    report.open_on_desktop();
    Ok(Answer::Texts(vec![report.to_string()]))
}
