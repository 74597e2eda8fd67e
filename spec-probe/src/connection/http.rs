//! Streamable HTTP: the requests that rmcp's worker asks for, with their replies seen by the inbox.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures::stream::{BoxStream, StreamExt};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderName, HeaderValue, LOCATION};
use reqwest::redirect::{Action, Attempt, Policy};
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode};
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, RequestId};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::common::http_header::{
    EVENT_STREAM_MIME_TYPE as EVENTS, HEADER_LAST_EVENT_ID, HEADER_SESSION_ID,
    JSON_MIME_TYPE as JSON,
};
use rmcp::transport::streamable_http_client::{
    SseError, StreamableHttpClient, StreamableHttpClientTransportConfig, StreamableHttpError,
    StreamableHttpPostResponse as Posted,
};
use sse_stream::{Sse, SseStream};
use url::{Host, Url};

use super::diagnostics::excerpt;
use super::inbox::{Inbox, Sorted};
use super::shape::{self, MOST_MESSAGE_BYTES};
use super::target::Address;
use super::{CallError, OpenError, refusal};

const MOST_REDIRECTS: usize = 5;
const QUOTED_BYTES: usize = 200;
/// How long to spend on finding out more about a failure.
const INQUIRY: Duration = Duration::from_secs(2);

type Headers = HashMap<HeaderName, HeaderValue>;
type Events = BoxStream<'static, Result<Sse, SseError>>;
type Outcome<T> = Result<T, StreamableHttpError<CallError>>;

pub(super) fn transport(
    address: &Address,
    inbox: Inbox,
) -> Result<StreamableHttpClientTransport<Http>, OpenError> {
    // It fails only if one is installed already.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds everywhere")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = Client::builder()
        .user_agent(concat!("casewise/", env!("CARGO_PKG_VERSION")))
        .default_headers(address.headers.clone())
        .referer(false)
        .redirect(Policy::custom(within_origin));
    if is_loopback(&address.url) {
        builder = builder.no_proxy();
    }
    if address.url.scheme() == "http" {
        // Loading the system's certificates takes time, and fails where there are none.
        builder = builder.tls_certs_only([]);
    }
    let client = builder.build().map_err(|error| {
        let message = format!("cannot set up HTTPS: {}", error.without_url());
        OpenError::new(
            message,
            "install root certificates, or name a file of them in SSL_CERT_FILE",
        )
    })?;
    let mut config = StreamableHttpClientTransportConfig::with_uri(address.url.as_str());
    // A new session would hide that the server lost the old one.
    config.reinit_on_expired_session = false;
    let http = Http { client, url: address.url.clone(), inbox };
    Ok(StreamableHttpClientTransport::with_client(http, config))
}

/// Headers hold secrets, so they go to no other origin. Only 307 and 308 repeat a POST.
fn within_origin(attempt: Attempt) -> Action {
    let origin = attempt.previous().first().map(Url::origin);
    let is_safe = origin == Some(attempt.url().origin())
        && matches!(attempt.status().as_u16(), 307 | 308)
        && attempt.previous().len() <= MOST_REDIRECTS;
    if is_safe { attempt.follow() } else { attempt.stop() }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

#[derive(Clone)]
pub(super) struct Http {
    client: Client,
    url: Url,
    inbox: Inbox,
}

impl Http {
    fn request(&self, method: Method, session: Option<&str>, headers: Headers) -> RequestBuilder {
        let request = self.client.request(method, self.url.clone());
        let request = request.headers(headers.into_iter().collect());
        match session {
            Some(session) => request.header(HEADER_SESSION_ID, session),
            None => request,
        }
    }

    async fn post(
        &self,
        message: &ClientJsonRpcMessage,
        id: Option<RequestId>,
        session: Option<&str>,
        headers: Headers,
    ) -> Result<Posted, CallError> {
        let request = self.request(Method::POST, session, headers);
        let request = request.header(ACCEPT, format!("{JSON}, {EVENTS}")).json(message);
        let response = request.send().await.map_err(refusal::network)?;
        let status = response.status();
        if status == StatusCode::NOT_FOUND && session.is_some() {
            let how = "the server no longer knows the session (HTTP 404)";
            self.inbox.lose(how.to_owned());
            return Err(CallError::Lost(how.to_owned()));
        }
        if !status.is_success() {
            let may_be_sse = is_greeting(message) && matches!(status.as_u16(), 404 | 405);
            if may_be_sse && self.names_an_endpoint().await {
                return Err(refusal::only_sse(status));
            }
            return Err(failure(response).await);
        }
        if id.is_none() {
            return Ok(Posted::Accepted);
        }
        let session = header(&response, HEADER_SESSION_ID).map(str::to_owned);
        if is_events(&response) {
            return Ok(Posted::Sse(self.events(response, id), session));
        }
        let body = body(response).await?;
        if let Sorted::ForRmcp(reply) = self.inbox.sort(&body) {
            return Ok(Posted::Json(*reply, session));
        }
        Err(CallError::Malformed(self.inbox.suspicion().unwrap_or_else(|| {
            let quoted = excerpt(body.trim_ascii(), QUOTED_BYTES);
            format!("HTTP {status} came with no JSON-RPC response: `{quoted}`")
        })))
    }

    /// Whether a GET opens a stream in the way of the older HTTP+SSE transport.
    async fn names_an_endpoint(&self) -> bool {
        let request = self.request(Method::GET, None, Headers::new()).header(ACCEPT, EVENTS);
        match request.timeout(INQUIRY).send().await {
            Ok(response) if is_events(&response) => {
                let first = bounded_events(response, || ()).next().await;
                matches!(first, Some(Ok(event)) if event.event.as_deref() == Some("endpoint"))
            }
            _ => false,
        }
    }

    /// The events, each with only what rmcp needs of its message.
    fn events(&self, response: Response, id: Option<RequestId>) -> Events {
        let (inbox, awaited) = (self.inbox.clone(), id.clone());
        let events = bounded_events(response, move || inbox.fail(id.as_ref(), shape::too_large()));
        let inbox = self.inbox.clone();
        let sort = move |data: String| match inbox.sort(data.as_bytes()) {
            Sorted::ForRmcp(message) => serde_json::to_string(&message).ok(),
            Sorted::Noise if awaited.is_some() => {
                let quoted = excerpt(data.as_bytes(), QUOTED_BYTES);
                inbox.suspect(format!("an event is no JSON-RPC message: {quoted}"));
                None
            }
            _ => None,
        };
        let sorted = events.map(move |event| {
            let mut event = event?;
            event.data = event.data.filter(|data| !data.trim().is_empty()).and_then(&sort);
            Ok(event)
        });
        sorted.boxed()
    }
}

impl StreamableHttpClient for Http {
    type Error = CallError;

    async fn post_message(
        &self,
        _: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<Posted> {
        let id = self.inbox.sending(&message);
        self.post(&message, id.clone(), session.as_deref(), headers).await.map_err(|error| {
            if id.is_some() {
                self.inbox.fail(id.as_ref(), error.clone());
            }
            StreamableHttpError::Client(error)
        })
    }

    async fn delete_session(
        &self,
        _: Arc<str>,
        session: Arc<str>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<()> {
        let sent = self.request(Method::DELETE, Some(&session), headers).send().await;
        sent.map(drop).map_err(|error| StreamableHttpError::Client(refusal::network(error)))
    }

    async fn get_stream(
        &self,
        _: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<Events> {
        let mut request = self.request(Method::GET, session.as_deref(), headers);
        if let Some(last_event) = last_event {
            request = request.header(HEADER_LAST_EVENT_ID, last_event);
        }
        match request.header(ACCEPT, EVENTS).send().await {
            Ok(response) if is_events(&response) => Ok(self.events(response, None)),
            // rmcp stops trying to resume at this error alone, and then fails the request.
            _ => Err(StreamableHttpError::ServerDoesNotSupportSse),
        }
    }
}

fn is_greeting(message: &ClientJsonRpcMessage) -> bool {
    matches!(message, ClientJsonRpcMessage::Request(message)
        if matches!(message.request, ClientRequest::InitializeRequest(_)))
}

fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn is_events(response: &Response) -> bool {
    let kind = header(response, CONTENT_TYPE.as_str()).unwrap_or_default();
    response.status().is_success() && kind.to_ascii_lowercase().starts_with(EVENTS)
}

async fn body(mut response: Response) -> Result<Vec<u8>, CallError> {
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
fn bounded_events(response: Response, overflow: impl Fn() + Send + 'static) -> Events {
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

async fn failure(response: Response) -> CallError {
    let status = response.status();
    if let Some(place) = header(&response, LOCATION.as_str()).filter(|_| status.is_redirection()) {
        // Its query may hold a token of the server's.
        let place = place.split(['?', '#']).next().unwrap_or_default();
        return refusal::status(status, format!("a redirect to {place}, not followed").as_bytes());
    }
    let body = tokio::time::timeout(INQUIRY, body(response)).await;
    let body = body.ok().and_then(Result::ok).unwrap_or_default();
    let message = shape::size(&body).ok().and_then(|()| serde_json::from_slice(&body).ok());
    match message.map(shape::outcome) {
        Some(Err(error @ CallError::Rpc { .. })) if !matches!(status.as_u16(), 401 | 403 | 429) => {
            error
        }
        _ => refusal::status(status, &body),
    }
}
