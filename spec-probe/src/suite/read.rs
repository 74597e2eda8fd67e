//! From a file to a [`Suite`].

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use casewise::error::wording::counted;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::fingerprint::Fingerprint;
use super::mistakes::{Mistakes, Place, located};
use super::{Additions, Approval, Case, Suite};
use crate::javascript::drop_zero_fractions;
use crate::test_error::{ErrorCode, TestError};

const MAX_FILE_BYTES: u64 = 256 << 20;
const KEYS: [&str; 7] =
    ["schemaVersion", "id", "name", "defaultTimeoutMs", "approval", "casewise", "cases"];

impl Suite {
    /// Reads a suite file. The error shows all of its mistakes.
    pub fn from_path(file: &Path) -> Result<Suite, TestError> {
        let name = file.display();
        if !has_json_name(file) {
            let message = format!("{name} is not a .json file");
            let hint = "a suite is JSON; `casewise server suite` writes one";
            return Err(TestError::new(ErrorCode::SuiteFormat, message, hint));
        }
        let bytes = read_bytes(file).map_err(|error| {
            let message = format!("cannot read {name}: {error}");
            TestError::new(ErrorCode::SuiteRead, message, "check the path and its permissions")
        })?;
        let text = String::from_utf8(bytes).map_err(|_| {
            let hint = "save it again with the encoding UTF-8";
            TestError::new(ErrorCode::SuiteEncoding, format!("{name} is not UTF-8"), hint)
        })?;
        Suite::from_text(file, text.strip_prefix('\u{feff}').unwrap_or(&text))
    }

    /// Cases are parsed one at a time, so that a long suite is never one tree in memory.
    fn from_text(file: &Path, text: &str) -> Result<Suite, TestError> {
        let not_json = |part: &str, error| syntax_error(file, text, part, &error);
        let mut mistakes = Mistakes::new(file, text);
        let root = Place::root(text);
        if !text.trim_start().starts_with('{') {
            let value = parse(text).map_err(|error| not_json(text, error))?;
            mistakes.object(Some(&value), &root);
            return Err(invalid(file, &mistakes));
        }
        let parts: BTreeMap<String, &RawValue> =
            serde_json::from_str(text).map_err(|error| not_json(text, error))?;
        let mut head = Map::new();
        let mut sources: Option<Vec<&RawValue>> = None;
        for (key, part) in parts {
            let part = part.get();
            if key == "cases" && part.starts_with('[') {
                sources = Some(serde_json::from_str(part).map_err(|error| not_json(part, error))?);
            } else {
                head.insert(key, parse(part).map_err(|error| not_json(part, error))?);
            }
        }

        mistakes.version(head.get("schemaVersion"), &root.key("schemaVersion"), 1);
        let id = mistakes.text(head.get("id"), &root.key("id"));
        let name = mistakes.text(head.get("name"), &root.key("name"));
        let default_timeout_ms =
            mistakes.timeout(head.get("defaultTimeoutMs"), &root.key("defaultTimeoutMs"));
        let approval = head.shift_remove("approval");
        let approval =
            approval.and_then(|value| Approval::read(&value, &root.key("approval"), &mut mistakes));
        let additions = head
            .get("casewise")
            .and_then(|value| Additions::read(value, &root.key("casewise"), &mut mistakes));
        mistakes.only_keys(&head, &root, &KEYS);

        let list = root.key("cases");
        match &sources {
            None => drop(mistakes.list(head.get("cases"), &list)),
            Some(sources) if sources.is_empty() => {
                mistakes.add("EMPTY_CASES", &list, "is empty", "add a case");
            }
            Some(_) => {}
        }
        let mut fingerprint = Fingerprint::new(&head);
        let (mut cases, mut ids) = (Vec::new(), HashSet::new());
        for (index, source) in sources.into_iter().flatten().map(RawValue::get).enumerate() {
            let value = parse(source).map_err(|error| not_json(source, error))?;
            let place = list.index(index).holding(source);
            fingerprint.add_case(&value);
            if value["id"].as_str().is_some_and(|id| !ids.insert(id.to_owned())) {
                let (message, hint) = ("is also an earlier case's", "give each case its own id");
                mistakes.add("DUPLICATE_CASE_ID", &place.key("id"), message, hint);
            }
            cases.extend(Case::read(&value, &place, &mut mistakes));
        }

        match (id, name, mistakes.count()) {
            (Some(id), Some(name), 0) => Ok(Suite {
                id,
                name,
                default_timeout_ms,
                approval,
                additions: additions.unwrap_or_default(),
                cases,
                fingerprint: fingerprint.finish(),
            }),
            _ => Err(invalid(file, &mistakes)),
        }
    }
}

/// MCPeak reads a suite under no other name.
pub(crate) fn has_json_name(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Not `read_text`, since MCPeak has a code of its own for text that is not UTF-8.
fn read_bytes(file: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(file)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is over {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}

fn parse(text: &str) -> serde_json::Result<Value> {
    let mut value = serde_json::from_str(text)?;
    drop_zero_fractions(&mut value);
    Ok(value)
}

/// `part` is the slice of `text` in which the parser counted its lines.
fn syntax_error(file: &Path, text: &str, part: &str, error: &serde_json::Error) -> TestError {
    let lines = part.split_inclusive('\n').take(error.line().saturating_sub(1));
    let within = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let at = part.as_ptr().addr().saturating_sub(text.as_ptr().addr()) + within;
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let hint = "a suite is plain JSON: double quotes, no comments, no trailing commas";
    let detail = located(file, text, at, message, hint);
    TestError::detailed(ErrorCode::SuiteJson, format!("{} is not JSON", file.display()), detail)
}

fn invalid(file: &Path, mistakes: &Mistakes) -> TestError {
    let count = counted(mistakes.count(), "mistake");
    TestError::detailed(
        ErrorCode::SuiteInvalid,
        format!("{} has {count}", file.display()),
        mistakes,
    )
}
