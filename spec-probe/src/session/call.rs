//! An HTTP call: as a hook reports it, and as a session keeps it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::body::{self, Body};

/// A header's name and value.
pub type Header = (String, String);

/// The request headers that choose a response. No other is matched or stored.
pub const MATCHED_HEADERS: [&str; 4] = ["accept", "accept-language", "content-type", "range"];

pub fn header<'a>(headers: &'a [Header], name: &str) -> Option<&'a str> {
    headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
}

/// A request as the server made it, credentials included.
#[derive(Default, Deserialize)]
pub struct LiveRequest {
    pub method: String,
    pub url: String,
    pub headers: Vec<Header>,
    #[serde(with = "body::base64")]
    pub body: Vec<u8>,
    /// The hook is above the client's decompression, so it takes and gives plain bodies.
    #[serde(default)]
    pub decodes: bool,
    /// The server's variables as they are now, with those that it has loaded for itself.
    /// They are strings, unless a Node server has replaced `process.env` with an object of its own.
    #[serde(default)]
    pub environment: BTreeMap<String, serde_json::Value>,
}

/// A response on its way from or to a hook.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LiveResponse {
    pub status: u16,
    pub status_text: String,
    pub headers: Vec<Header>,
    /// Where redirects led, if the hook is above them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(with = "body::base64")]
    pub body: Vec<u8>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum LiveOutcome {
    Response(LiveResponse),
    Failure(NetworkError),
}

/// A request in the one spelling that is matched and stored.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub method: String,
    pub url: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Body::is_empty")]
    pub body: Body,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Response {
    pub status: u16,
    #[serde(default)]
    pub status_text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// A header that came more than once has a line for each value.
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Body::is_empty")]
    pub body: Body,
}

/// Why a call got no response.
#[derive(Debug, Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct NetworkError {
    pub kind: NetworkErrorKind,
    /// The client's own name for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(default)]
    pub message: String,
}

#[derive(Debug, Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum NetworkErrorKind {
    Dns,
    Refused,
    ConnectTimeout,
    Tls,
    Timeout,
    Reset,
    /// The server stopped waiting. In replay it gets no answer, so that it does so again.
    Abandoned,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Response(Response),
    Failure(NetworkError),
}

#[derive(Debug, Deserialize, Serialize)]
pub struct Call {
    pub request: Request,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// MCPeak's hash of the request, if the call is from one of its files.
    #[serde(skip)]
    pub mcpeak_key: Option<String>,
}

/// Gathers headers by lowercase name, with `separator` between the values of one name.
pub fn gather(
    headers: impl IntoIterator<Item = Header>,
    separator: &str,
) -> BTreeMap<String, String> {
    let mut gathered = BTreeMap::<String, String>::new();
    for (name, value) in headers {
        gathered
            .entry(name.to_ascii_lowercase())
            .and_modify(|earlier| earlier.extend([separator, &value]))
            .or_insert(value);
    }
    gathered
}
