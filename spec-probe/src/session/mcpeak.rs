//! Reads MCPeak's SQLite sessions, and puts live requests into MCPeak's terms.
//!
//! A call is found by MCPeak's own hash, which needs nothing but that hash to have been stored.
//! Failing that it is matched like any other, which allows for the spellings of Python's clients.

use std::collections::BTreeMap;
use std::error::Error as StdError;
use std::path::Path;

use casewise::Error;
use casewise::error::error;
use rusqlite::{Connection, OpenFlags, OptionalExtension};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use url::{Position, Url, form_urlencoded};

use super::body::Body;
use super::call::{
    self, Call, Header, LiveRequest, NetworkError, NetworkErrorKind, Outcome, Response,
};
use super::fields::Fields;
use super::limits::MAX_FILE;
use super::placeholders::REDACTED;
use crate::secret_names::MCPEAK_ENDINGS;

pub const SIGNATURE: &[u8] = b"SQLite format 3\0";

#[derive(Deserialize)]
struct StoredRequest {
    #[serde(rename = "match")]
    matched: Option<Description>,
    display: Option<Description>,
}

#[derive(Deserialize)]
struct Description {
    method: String,
    url: String,
    headers: BTreeMap<String, Vec<String>>,
    body: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum StoredOutcome {
    Response { status: u16, status_text: String, headers: Vec<Header>, body: Value },
    Throw { failure_kind: String, name: String, code: Option<String> },
}

type Unreadable = Box<dyn StdError>;

pub fn is_session(path: &Path) -> bool {
    open(path).and_then(|database| version(&database)).is_ok()
}

pub fn read(path: &Path) -> Result<Vec<Call>, Error> {
    open(path).and_then(|database| calls(&database)).map_err(|cause| {
        let message = format!("cannot replay {} as a session of MCPeak's: {cause}", path.display());
        error(message, "make a new one with `--record-session`")
    })
}

fn open(path: &Path) -> Result<Connection, Unreadable> {
    if path.metadata()?.len() > MAX_FILE as u64 {
        return Err(format!("it is over the limit of {} MiB", MAX_FILE >> 20).into());
    }
    let mut uri =
        Url::from_file_path(path.canonicalize()?).map_err(|()| "its path is not usable")?;
    // SQLite then takes no lock, and makes no journal or shared-memory file beside it.
    uri.set_query(Some("immutable=1"));
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Ok(Connection::open_with_flags(uri.as_str(), flags)?)
}

fn version(database: &Connection) -> Result<String, Unreadable> {
    let query = "SELECT value FROM meta WHERE key = 'store_version'";
    database.prepare("SELECT match_key FROM interactions")?;
    Ok(database.query_row(query, [], |row| row.get(0))?)
}

fn calls(database: &Connection) -> Result<Vec<Call>, Unreadable> {
    let version = version(database)?;
    if version != "1" {
        return Err(format!("its store version is {version}, and only 1 is known").into());
    }
    let query = "SELECT status FROM sessions WHERE session_id = 'default'";
    let status: Option<String> = database.query_row(query, [], |row| row.get(0)).optional()?;
    if status.as_deref() != Some("completed") {
        return Err("the run that recorded it did not pass".into());
    }
    let mut query = database.prepare(
        "SELECT match_key, request_json, outcome_json FROM interactions \
         WHERE session_id = 'default' AND status = 'complete' AND protocol = 'http' \
         ORDER BY occurrence, ordinal",
    )?;
    let rows = query.query_map([], |row| <(String, String, String)>::try_from(row))?;
    rows.map(|row| {
        let (key, request, outcome) = row?;
        let StoredRequest { matched, display } = serde_json::from_str(&request)?;
        let request = matched.or(display).ok_or("a call has no request")?.into_live();
        let outcome = serde_json::from_str::<StoredOutcome>(&outcome)?.into();
        Ok(Call { request: Fields::default().request(&request), outcome, mcpeak_key: Some(key) })
    })
    .collect()
}

impl Description {
    fn into_live(self) -> LiveRequest {
        let headers = self.headers.into_iter().map(|(name, values)| (name, values.join(", ")));
        let body = self.body.get("value").map(stringify).unwrap_or_default();
        let (method, url, headers) = (self.method, self.url, headers.collect());
        let (body, environment) = (body.into_bytes(), BTreeMap::new());
        LiveRequest { method, url, headers, body, decodes: true, environment }
    }
}

impl From<StoredOutcome> for Outcome {
    fn from(stored: StoredOutcome) -> Outcome {
        match stored {
            StoredOutcome::Response { status, status_text, headers, body } => {
                let mut headers = call::gather(headers, "\n");
                // The body was stored plain.
                headers.remove("content-encoding");
                headers.remove("transfer-encoding");
                let body = Body(stringify(&body).into_bytes());
                Outcome::Response(Response { status, status_text, url: None, headers, body })
            }
            StoredOutcome::Throw { failure_kind, name, code } => {
                let kind = match (failure_kind.as_str(), code.as_deref()) {
                    ("dns", _) => NetworkErrorKind::Dns,
                    ("tls", _) => NetworkErrorKind::Tls,
                    ("abort" | "timeout", _) => NetworkErrorKind::Timeout,
                    (_, Some("ECONNRESET")) => NetworkErrorKind::Reset,
                    _ => NetworkErrorKind::Refused,
                };
                let code = if name == "AbortError" { Some("ABORT_ERR".to_owned()) } else { code };
                let message = format!("the recorded call failed ({failure_kind})");
                Outcome::Failure(NetworkError { kind, code, message })
            }
        }
    }
}

/// Blanks in a live request what MCPeak would have, and gives its hash if MCPeak could record it.
pub fn adapt(live: &mut LiveRequest) -> Option<String> {
    let url = Url::parse(&live.url).ok()?;
    let blank = |pair: &str| match form_urlencoded::parse(pair.as_bytes()).next() {
        Some((name, _)) if is_secret(&name) => {
            format!("{}=%5Bredacted%5D", pair.split('=').next().unwrap_or_default())
        }
        _ => pair.to_owned(),
    };
    let query = url.query().filter(|query| !query.is_empty());
    let query = query.map(|query| query.split('&').map(blank).collect::<Vec<_>>().join("&"));
    let place = &url[Position::BeforeHost..Position::AfterPath];
    let query = query.map(|query| format!("?{query}")).unwrap_or_default();
    live.url = format!("{}://{place}{query}", url.scheme());

    let mut body = json!({ "kind": "none" });
    if !live.body.is_empty() {
        let mut value = serde_json::from_slice(&live.body).ok()?;
        blank_members(&mut value);
        live.body = stringify(&value).into_bytes();
        body = json!({ "kind": "json", "value": value });
    }
    let headers: Map<_, _> = (call::MATCHED_HEADERS.into_iter())
        .filter_map(|name| Some((name, call::header(&live.headers, name)?)))
        // Python's clients add this by themselves, where `fetch` shows no header.
        .filter(|&header| live.decodes || header != ("accept", "*/*"))
        .map(|(name, value)| (name.to_owned(), json!([value])))
        .collect();
    let method = live.method.to_ascii_uppercase();
    let matched = json!({ "method": method, "url": live.url, "headers": headers, "body": body });
    let keyed = json!({ "domain": "mcpeak.external.http", "schemaVersion": 1, "match": matched });
    Some(Sha256::digest(stringify(&keyed)).iter().map(|byte| format!("{byte:02x}")).collect())
}

fn blank_members(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(blank_members),
        Value::Object(members) => members.iter_mut().for_each(|(name, member)| {
            if is_secret(name) { *member = REDACTED.into() } else { blank_members(member) }
        }),
        _ => {}
    }
}

/// Whether a name's last words, less their closing digits and a plural, spell a secret's.
fn is_secret(name: &str) -> bool {
    let letters: Vec<char> = name.chars().collect();
    let mut words = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let before = at.checked_sub(1).map_or(' ', |before| letters[before]);
        let ends_acronym = letters.get(at + 1).is_some_and(char::is_ascii_lowercase);
        let after_word =
            if before.is_ascii_uppercase() { ends_acronym } else { before.is_ascii_alphanumeric() };
        if letter.is_ascii_uppercase() && after_word {
            words.push(' ');
        }
        words.push(letter.to_ascii_lowercase());
    }
    let mut ending = String::new();
    words.rsplit([' ', '-', '_']).any(|word| {
        ending.insert_str(0, word.trim_end_matches(|last: char| last.is_ascii_digit()));
        MCPEAK_ENDINGS.contains(&ending.strip_suffix('s').unwrap_or(&ending))
    })
}

/// Key-sorted JSON as JavaScript writes it. Unlike in a suite's fingerprint, members with an index
/// for a name come first.
fn stringify(value: &Value) -> String {
    match value {
        Value::Number(number) => {
            ryu_js::Buffer::new().format(number.as_f64().unwrap_or(0.0)).into()
        }
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(stringify).collect();
            format!("[{}]", items.join(","))
        }
        Value::Object(members) => {
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_cached_key(|(name, _)| {
                let index = name.parse::<u32>().ok().filter(|index| index.to_string() == **name);
                (index.unwrap_or(u32::MAX), name.encode_utf16().collect::<Vec<_>>())
            });
            let write =
                |(name, value): &(&String, &Value)| format!("{}:{}", json!(name), stringify(value));
            format!("{{{}}}", members.iter().map(write).collect::<Vec<_>>().join(","))
        }
        other => other.to_string(),
    }
}
