//! Compares two runs of a suite.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::outcome::{Outcome, Status};
use super::redaction::{Redactor, is_secret_key, shorten};
use crate::connection::REDACTED;
use crate::javascript::{by_utf16, canonical};
use crate::secret_values::is_uuid;
use crate::suite::Case;
use crate::test_error::{ErrorCode, TestError};

const ABSENT: &str = "(absent)";

/// The error is why the second pass did not come to an end.
pub(super) type Compared = Result<Comparison, String>;

#[derive(Serialize)]
pub(crate) struct Comparison {
    pub compared: usize,
    skipped: usize,
    pub differences: Vec<Difference>,
    pub conclusion: Conclusion,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Conclusion {
    Deterministic,
    ConsistentWithoutReset,
    Nondeterministic,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Difference {
    pub case_id: String,
    case_name: String,
    tool_name: Option<String>,
    #[serde(flatten)]
    pub change: Change,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Change {
    pub kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    pub first_value: String,
    pub second_value: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<&'static str>,
}

/// The first run's responses. They wait in a nameless file, since they may be large.
pub(super) struct Responses {
    file: File,
    /// Each case's offset and length.
    places: BTreeMap<usize, (u64, u64)>,
    changes: BTreeMap<usize, Change>,
}

impl Responses {
    pub fn new() -> io::Result<Responses> {
        let file = tempfile::tempfile()?;
        Ok(Responses { file, places: BTreeMap::new(), changes: BTreeMap::new() })
    }

    pub fn keep(&mut self, case: usize, response: &Value) -> io::Result<()> {
        let text = response.to_string();
        self.places.insert(case, (self.file.stream_position()?, text.len() as u64));
        self.file.write_all(text.as_bytes())
    }

    pub fn compare(&mut self, case: usize, second: &Value, redactor: &Redactor) -> io::Result<()> {
        let Some(&(offset, length)) = self.places.get(&case) else { return Ok(()) };
        let mut text = String::new();
        self.file.seek(SeekFrom::Start(offset))?;
        (&self.file).take(length).read_to_string(&mut text)?;
        let first = serde_json::from_str(&text)?;
        let (first, second) = (as_mcpeak_sees(first), as_mcpeak_sees(second.clone()));
        if let Some((path, first, second)) = first_difference(Some(&first), Some(&second)) {
            let is_secret = path.split('.').any(is_secret_key);
            let show = |value: Option<&Value>| match value {
                None => ABSENT.into(),
                Some(_) if is_secret => REDACTED.into(),
                Some(Value::String(text)) => shorten(&canonical(&redactor.message(text).into())),
                Some(value) => shorten(&canonical(&redactor.value(value))),
            };
            let change = Change {
                kind: "response",
                path: Some(shorten(&redactor.text(path.trim_start_matches('.')))),
                first_value: show(first),
                second_value: show(second),
                hint: first.zip(second).and_then(|(first, second)| hint(first, second)),
            };
            self.changes.insert(case, change);
        }
        Ok(())
    }

    pub fn conclude(
        mut self,
        cases: &[Case],
        runs: [&[Outcome]; 2],
        was_reset: bool,
    ) -> Comparison {
        let (mut skipped, mut differences) = (0, Vec::new());
        for (index, (case, (first, second))) in
            cases.iter().zip(runs[0].iter().zip(runs[1])).enumerate()
        {
            let is_idle = matches!(first.status(), Status::NotRun | Status::Cancelled);
            if is_idle && first.status() == second.status() {
                skipped += 1;
            } else if let Some(change) =
                verdict_change(first, second).or(self.changes.remove(&index))
            {
                let (case_id, case_name) = (case.id.clone(), case.name.clone());
                let tool_name = case.call().map(|(tool, _)| tool.to_owned());
                differences.push(Difference { case_id, case_name, tool_name, change });
            }
        }
        let conclusion = match (differences.is_empty(), was_reset) {
            (false, _) => Conclusion::Nondeterministic,
            (true, true) => Conclusion::Deterministic,
            (true, false) => Conclusion::ConsistentWithoutReset,
        };
        Comparison { compared: cases.len() - skipped, skipped, differences, conclusion }
    }
}

pub(super) fn cannot_keep(error: io::Error) -> TestError {
    let message = format!("cannot keep the responses for --determinism: {error}");
    TestError::new(ErrorCode::Execution, message, "check the folder for temporary files")
}

/// MCPeak's paths start at `content` and `isError`, and at `raw` for the rest of a result.
fn as_mcpeak_sees(response: Value) -> Value {
    match response {
        Value::Object(_) => {
            let is_error = response["isError"] == true;
            json!({ "content": response["content"], "isError": is_error, "raw": response })
        }
        tools => tools,
    }
}

fn verdict_change(first: &Outcome, second: &Outcome) -> Option<Change> {
    let change = |kind, path, first: Status, second: Status| {
        let word = |status| json!(status).as_str().unwrap_or_default().to_owned();
        Change { kind, path, first_value: word(first), second_value: word(second), hint: None }
    };
    if first.status() != second.status() {
        return Some(change("status", None, first.status(), second.status()));
    }
    let mut pairs = first.assertions.iter().zip(&second.assertions).enumerate();
    let (index, (first, second)) =
        pairs.find(|(_, (first, second))| first.status != second.status)?;
    Some(change("assertion", Some(format!("assertions[{index}]")), first.status, second.status))
}

/// A path, and what each run has there.
type Found<'a> = (String, Option<&'a Value>, Option<&'a Value>);

fn first_difference<'a>(first: Option<&'a Value>, second: Option<&'a Value>) -> Option<Found<'a>> {
    match (first, second) {
        (Some(Value::Array(a)), Some(Value::Array(b))) => {
            (0..a.len().max(b.len())).find_map(|at| {
                let (path, a, b) = first_difference(a.get(at), b.get(at))?;
                Some((format!("[{at}]{path}"), a, b))
            })
        }
        (Some(Value::Object(a)), Some(Value::Object(b))) => {
            let mut keys: Vec<_> =
                a.keys().chain(b.keys().filter(|key| !a.contains_key(*key))).collect();
            keys.sort_by(|a, b| by_utf16(a, b));
            keys.into_iter().find_map(|key| {
                let (path, a, b) = first_difference(a.get(key), b.get(key))?;
                Some((format!(".{key}{path}"), a, b))
            })
        }
        (Some(Value::Number(a)), Some(Value::Number(b))) if a.as_f64() == b.as_f64() => None,
        _ => (first != second).then(|| (String::new(), first, second)),
    }
}

/// MCPeak's guess at why two values differ.
fn hint(first: &Value, second: &Value) -> Option<&'static str> {
    if first.is_number() && second.is_number() {
        return Some("numericDrift");
    }
    let (first, second) = (first.as_str()?, second.as_str()?);
    if has_time(first) && has_time(second) {
        return Some("timestamp");
    }
    (is_uuid(first) && is_uuid(second)).then_some("randomId")
}

fn has_time(text: &str) -> bool {
    const MASK: &[u8] = b"0000-00-00T00:00";
    text.as_bytes().windows(MASK.len()).any(|window| fits(window, MASK))
}

/// A `0` in the mask stands for any digit.
fn fits(text: &[u8], mask: &[u8]) -> bool {
    let agree = |(byte, wanted): (&u8, &u8)| match wanted {
        b'0' => byte.is_ascii_digit(),
        _ => byte == wanted,
    };
    text.len() == mask.len() && text.iter().zip(mask).all(agree)
}
