//! One HTTP request to a model's endpoint, bounded in time and size.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use reqwest::blocking::Client;
use reqwest::header::RETRY_AFTER;
use reqwest::redirect::Policy;
use serde_json::Value;
use url::Url;

use super::settings::is_loopback;

const MOST_BYTES: u64 = 1 << 20;

pub(super) struct Response {
    pub status: u16,
    pub retry_after: Option<String>,
    pub body: Vec<u8>,
}

pub(super) enum SendError {
    TimedOut,
    TooLarge,
    Connection(String),
}

pub(super) fn post(
    url: Url,
    key: Option<String>,
    timeout: Duration,
    request: &Value,
) -> Result<Response, SendError> {
    // This fails only if a provider is installed already, and that one serves as well.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds everywhere")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = Client::builder()
        .user_agent(concat!("casewise/", env!("CARGO_PKG_VERSION")))
        .redirect(Policy::none());
    if is_loopback(&url) {
        builder = builder.no_proxy();
    }
    if url.scheme() == "http" {
        // Loading the system's certificates is slow, and fails where there are none.
        builder = builder.tls_certs_only([]);
    }
    // A request's own time-out runs to the end of the body, however slowly that comes.
    let mut call = builder.build()?.post(url).timeout(timeout).json(request);
    if let Some(key) = key {
        call = call.bearer_auth(key);
    }
    let started = Instant::now();
    let response = call.send()?;
    let status = response.status().as_u16();
    let retry_after = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok());
    let retry_after = retry_after.map(str::to_owned);
    let mut body = Vec::new();
    match response.take(MOST_BYTES + 1).read_to_end(&mut body) {
        Ok(size) if size as u64 > MOST_BYTES => Err(SendError::TooLarge),
        Ok(_) => Ok(Response { status, retry_after, body }),
        Err(fault) if fault.kind() == io::ErrorKind::TimedOut || started.elapsed() >= timeout => {
            Err(SendError::TimedOut)
        }
        Err(fault) => Err(SendError::Connection(root_cause(&fault))),
    }
}

impl From<reqwest::Error> for SendError {
    fn from(fault: reqwest::Error) -> SendError {
        if fault.is_timeout() {
            SendError::TimedOut
        } else {
            SendError::Connection(root_cause(&fault.without_url()))
        }
    }
}

fn root_cause(fault: &dyn std::error::Error) -> String {
    fault.source().map_or_else(|| fault.to_string(), root_cause)
}
