//! The end of a file of snapshot tests, which lists its cases as JSON.
//!
//! A snapshot's key has only a hash of the inputs, and the tests have them as code. So this is
//! where the next generation finds the cases to keep.

use std::fmt::Write;

use crate::options::EarlierCase;
use crate::suite::Suite;
use crate::value::Value;

const HEADING: &str = "Generating again keeps each of these cases that has a snapshot.";
const CURRENT: &str = "Case";
const LEFTOVER: &str = "Kept";

/// In comments that start with `comment`.
pub(super) fn listing(comment: &str, suite: &Suite) -> String {
    let mut text = format!("{comment} {HEADING}\n");
    for case in suite.cases() {
        let label = if case.is_leftover { LEFTOVER } else { CURRENT };
        let _ = writeln!(text, "{comment} {label} {} {}", case.id(), ascii_json(case.inputs()));
    }
    text
}

/// Some languages end a comment at a line separator, or refuse one that changes the text's direction.
fn ascii_json(value: &Value) -> String {
    let mut text = String::new();
    for unit in value.to_string().encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') => text.push(byte.into()),
            _ => text += &format!("\\u{unit:04x}"),
        }
    }
    text
}

/// The cases that an emitted file lists. None is yet known to be recorded.
pub(crate) fn listed_cases(file: &str) -> Vec<EarlierCase> {
    file.lines().skip_while(|line| !line.ends_with(HEADING)).filter_map(read_line).collect()
}

fn read_line(line: &str) -> Option<EarlierCase> {
    let [_, label, id, json] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else { return None };
    let inputs: Value = json.parse().ok()?;
    // The id becomes code again.
    let is_name = id.starts_with(|c: char| c.is_ascii_alphabetic())
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_sound = is_name && id.ends_with(&inputs.identity());
    let is_leftover = label == LEFTOVER;
    is_sound.then(|| EarlierCase { id: id.into(), inputs, is_leftover, is_recorded: false })
}
