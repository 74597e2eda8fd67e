//! The session file. Its format is told from its content.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use casewise::Error;
use casewise::error::{error, error_at};
use casewise::output::{refuse_read_only, write_text};
use casewise::read::read_text;
use serde::{Deserialize, Serialize};

use super::call::{self, Call, Outcome};
use super::limits::MAX_FILE;
use super::mcpeak;

const FORMAT: &str = "casewise-session";
const VERSION: u64 = 1;
const RECORD_AGAIN: &str = "make one with `--record-session`";

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Document<Calls> {
    format: String,
    format_version: u64,
    calls: Calls,
}

pub fn read(path: &Path) -> Result<Vec<Call>, Error> {
    let name = path.display();
    let start = read_start(path)
        .map_err(|cause| error(format!("cannot read {name}: {cause}"), RECORD_AGAIN))?;
    if start == mcpeak::SIGNATURE {
        return mcpeak::read(path);
    }
    let text = read_text(path)?;
    let foreign = || error(format!("{name} is not a session file"), RECORD_AGAIN);
    let locate = |cause: serde_json::Error| {
        if !text.contains(FORMAT) {
            return foreign();
        }
        let lines = text.split_inclusive('\n').take(cause.line().saturating_sub(1));
        let at = lines.map(str::len).sum::<usize>() + cause.column().saturating_sub(1);
        let at = text.floor_char_boundary(at);
        let message = format!("the session is damaged: {cause}");
        error_at(path, &text, at..at, &message, "mend it, or delete it and record it again")
    };
    let head: Document<Option<serde::de::IgnoredAny>> =
        serde_json::from_str(&text).map_err(locate)?;
    if head.format != FORMAT {
        return Err(foreign());
    }
    if head.format_version != VERSION {
        let message = format!("{name} is a session of format {}", head.format_version);
        return Err(error(message, format!("this Casewise reads format {VERSION}: update it")));
    }
    let mut calls = serde_json::from_str::<Document<Vec<Call>>>(&text).map_err(locate)?.calls;
    for Call { request, outcome, .. } in &mut calls {
        let Outcome::Response(response) = outcome else { continue };
        if !(200..1000).contains(&response.status) {
            let (method, url, status) = (&request.method, &request.url, response.status);
            let message = format!("{name} answers {method} {url} with the status {status}");
            return Err(error(message, "a final status is from 200 to 999"));
        }
        response.headers = call::gather(std::mem::take(&mut response.headers), "\n");
    }
    Ok(calls)
}

/// Fails if a recording would take the place of anything but an empty file or a session.
pub fn check_replaceable(path: &Path) -> Result<(), Error> {
    refuse_read_only(path)?;
    let refusal = match read_start(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(()),
        Err(cause) => format!("cannot write {}: {cause}", path.display()),
        Ok(start) if start.is_empty() => return Ok(()),
        Ok(start) if start == mcpeak::SIGNATURE && mcpeak::is_session(path) => return Ok(()),
        Ok(_) if read(path).is_ok() => return Ok(()),
        Ok(_) => format!("{} is not a session that this Casewise can read", path.display()),
    };
    Err(error(refusal, "it was left as it is: record to another file, or delete it first"))
}

pub fn write(path: &Path, calls: Vec<Call>) -> Result<(), Error> {
    let document = Document { format: FORMAT.to_owned(), format_version: VERSION, calls };
    let unwritten = |cause: String| error(cause, format!("{} was not written", path.display()));
    let text =
        serde_json::to_string_pretty(&document).map_err(|cause| unwritten(cause.to_string()))?;
    if text.len() >= MAX_FILE {
        return Err(unwritten(format!("the session is over the limit of {} MiB", MAX_FILE >> 20)));
    }
    check_replaceable(path)?;
    write_text(path, &(text + "\n"))
}

fn read_start(path: &Path) -> std::io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !path.metadata()?.is_file() {
        return Err(std::io::Error::other("it is not a regular file"));
    }
    let mut start = Vec::new();
    File::open(path)?.take(mcpeak::SIGNATURE.len() as u64).read_to_end(&mut start)?;
    Ok(start)
}
