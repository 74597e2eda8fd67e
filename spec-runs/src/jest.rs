//! Reads what `jest --json` writes. Unlike jest-junit's XML, it leaves nothing out.

use std::path::Path;

use casewise::Error;
use casewise::error::error;
use serde::Deserialize;

use crate::gather::Gathered;
use crate::{Outcome, Run, TestResult};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    success: bool,
    test_results: Vec<File>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    name: String,
    status: String,
    #[serde(default)]
    message: String,
    assertion_results: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    full_name: String,
    status: String,
    /// In milliseconds.
    duration: Option<f64>,
    failure_messages: Option<Vec<String>>,
}

/// `path` is for messages, and the names of test files are taken from its folder.
pub(crate) fn parse(text: &str, path: &Path) -> Result<Run, Error> {
    let report: Report = serde_json::from_str(text).map_err(|cause| {
        error(
            format!("{} is neither JUnit XML nor Jest's JSON: {cause}", path.display()),
            "give the whole file that the runner wrote, as with `jest --json --outputFile=FILE`",
        )
    })?;
    let place = casewise::output::resolve(path).unwrap_or_default();
    let place = dunce::simplified(&place);
    let mut gathered = Gathered::default();
    for file in report.test_results {
        let whole = Path::new(&file.name);
        let mut folders = place.ancestors().filter(|folder| folder.parent().is_some());
        let short = folders.find_map(|folder| whole.strip_prefix(folder).ok()).unwrap_or(whole);
        let name = short.to_string_lossy().replace('\\', "/");
        let has_failed_test = file.assertion_results.iter().any(|test| test.status == "failed");
        for test in file.assertion_results {
            gathered.add(test.into_result(&name));
        }
        if file.status == "failed" && !has_failed_test {
            gathered.add(TestResult::failure(name, file.message.trim()));
        }
    }
    Ok(gathered.finish().with_exit_status((!report.success).into()))
}

impl Test {
    fn into_result(self, file: &str) -> TestResult {
        let outcome = match self.status.as_str() {
            "passed" => Outcome::Passed,
            "failed" => Outcome::Failed,
            _ => Outcome::Skipped,
        };
        let error = self.failure_messages.map(|messages| messages.join("\n\n"));
        TestResult {
            nodeid: format!("{file}::{}", self.full_name.trim()),
            outcome,
            duration: self.duration.unwrap_or(0.0).max(0.0) / 1000.0,
            error: error.filter(|_| outcome == Outcome::Failed),
        }
    }
}
