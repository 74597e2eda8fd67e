//! A run as JSON: whole for a program, or in pages for an assistant.

use serde_json::{Value, json};

use super::View;
use crate::{Outcome, Run, TestResult};

/// The size of a page's tests, which fits an assistant's context.
const PAGE_BYTES: usize = 30_000;
/// The most of one error in a page, unless its test is alone there.
const ERROR_BYTES: usize = 3_000;
const NAME_BYTES: usize = 2_000;

impl View<'_> {
    /// Everything, uncut.
    pub fn to_json(&self) -> Value {
        self.with_tests(json!(self.tests))
    }

    /// The tests from `offset` on that fit a reply, and a note of what does not.
    pub fn page(&self, offset: usize) -> Value {
        let is_alone = self.tests.len() == 1;
        let most = if is_alone { PAGE_BYTES } else { ERROR_BYTES };
        let (mut tests, mut bytes, mut is_cut) = (Vec::new(), 0, false);
        for &test in self.tests.iter().skip(offset) {
            let shown = TestResult {
                nodeid: shorten(&test.nodeid, NAME_BYTES),
                error: test.error.as_deref().map(|error| shorten(error, most)),
                ..*test
            };
            let item = json!(shown);
            bytes += item.to_string().len();
            if bytes > PAGE_BYTES && !tests.is_empty() {
                break;
            }
            is_cut |= shown != *test;
            tests.push(item);
        }

        let next = offset.saturating_add(tests.len());
        let mut page = self.with_tests(tests.into());
        page["matching_tests"] = self.tests.len().into();
        let mut notes = Vec::new();
        if next < self.tests.len() {
            page["next_offset"] = next.into();
            let rest = self.tests.len() - next;
            notes.push(format!("{rest} more tests are left out: call again with `offset` {next}."));
        }
        if is_cut {
            let more = if is_alone { "" } else { "`nodeid` shows more of one, and " };
            notes.push(format!("Long texts are cut: {more}`casewise runs show` shows them whole."));
        }
        if !notes.is_empty() {
            page["note"] = notes.join(" ").into();
        }
        page
    }

    fn with_tests(&self, tests: Value) -> Value {
        let Run { environment, end, .. } = self.run;
        json!({
            "formatVersion": 1,
            "status": if end.is_some() { "finished" } else { "running" },
            "environment": environment,
            "summary": end.as_ref().map(|end| end.summary),
            "end_time": end.as_ref().and_then(|end| end.time.as_ref()),
            "recorded": {
                "passed": self.run.count(Outcome::Passed),
                "failed": self.run.count(Outcome::Failed),
                "skipped": self.run.count(Outcome::Skipped),
            },
            "tests": tests,
        })
    }
}

/// Keeps both ends, since a traceback has its cause at one or the other. `most` counts JSON's bytes.
fn shorten(text: &str, most: usize) -> String {
    let mut kept = most;
    loop {
        let head = text.floor_char_boundary(kept / 2);
        let tail = text.ceil_char_boundary(text.len().saturating_sub(kept / 2));
        let short = if text.len() <= kept {
            text.to_owned()
        } else {
            format!("{}\n[{} bytes left out]\n{}", &text[..head], tail - head, &text[tail..])
        };
        if kept == 0 || json!(short).to_string().len() <= most {
            return short;
        }
        kept = kept * 9 / 10;
    }
}
