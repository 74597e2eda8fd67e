//! Reading an HTTP response, within a limit of size.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures::stream::{BoxStream, StreamExt};
use reqwest::Response;
use reqwest::header::{CONTENT_TYPE, LOCATION};
use rmcp::transport::common::http_header::EVENT_STREAM_MIME_TYPE as EVENTS;
use rmcp::transport::streamable_http_client::SseError;
use sse_stream::{Sse, SseStream};

use crate::connection::shape::{self, MOST_MESSAGE_BYTES};
use crate::connection::{CallError, parse_json, refusal};

/// How long to spend on finding out more about a failure.
pub(super) const INQUIRY: Duration = Duration::from_secs(2);

pub(super) type Events = BoxStream<'static, Result<Sse, SseError>>;

pub(super) fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

pub(super) fn is_events(response: &Response) -> bool {
    let kind = header(response, CONTENT_TYPE.as_str()).unwrap_or_default();
    response.status().is_success() && kind.to_ascii_lowercase().starts_with(EVENTS)
}

pub(super) async fn body(mut response: Response) -> Result<Vec<u8>, CallError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(refusal::network)? {
        if body.len() + chunk.len() > MOST_MESSAGE_BYTES {
            return Err(shape::too_large());
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// The stream ends at an event that is too large, before it has all been read.
pub(super) fn bounded_events(response: Response, overflow: impl Fn() + Send + 'static) -> Events {
    let unparsed = Arc::new(AtomicUsize::new(0));
    let counter = unparsed.clone();
    let chunks = response.bytes_stream().take_while(move |chunk| {
        let bytes = chunk.as_ref().map_or(0, |chunk| chunk.len());
        let fits = counter.fetch_add(bytes, Ordering::Relaxed) <= MOST_MESSAGE_BYTES;
        if !fits {
            overflow();
        }
        std::future::ready(fits)
    });
    let events = SseStream::from_bytes_stream(chunks);
    events.inspect(move |_| unparsed.store(0, Ordering::Relaxed)).boxed()
}

pub(super) async fn failure(response: Response) -> CallError {
    let status = response.status();
    if let Some(place) = header(&response, LOCATION.as_str()).filter(|_| status.is_redirection()) {
        // Its query may hold a token of the server's.
        let place = place.split(['?', '#']).next().unwrap_or_default();
        return refusal::status(status, format!("a redirect to {place}, not followed").as_bytes());
    }
    let body = tokio::time::timeout(INQUIRY, body(response)).await;
    let body = body.ok().and_then(Result::ok).unwrap_or_default();
    let message = shape::size(&body).ok().and_then(|()| parse_json(&body).ok());
    match message.map(shape::outcome) {
        Some(Err(error @ CallError::Rpc { .. })) if !matches!(status.as_u16(), 401 | 403 | 429) => {
            error
        }
        _ => refusal::status(status, &body),
    }
}
