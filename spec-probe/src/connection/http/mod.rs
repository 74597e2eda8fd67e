//! Streamable HTTP: the requests that rmcp's worker asks for, with their replies seen by the inbox.

mod client;
mod response;

use std::collections::HashMap;
use std::sync::Arc;

use futures::stream::StreamExt;
use reqwest::header::{ACCEPT, HeaderName, HeaderValue};
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode};
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, RequestId};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::common::http_header::{
    EVENT_STREAM_MIME_TYPE as EVENTS, HEADER_LAST_EVENT_ID, HEADER_SESSION_ID,
    JSON_MIME_TYPE as JSON,
};
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpClientTransportConfig, StreamableHttpError,
    StreamableHttpPostResponse as Posted,
};
use url::Url;

use super::inbox::{Delivery, Inbox};
use super::target::Address;
use super::text::quote;
use super::{CallError, OpenError, refusal, shape};
use response::{Events, INQUIRY, body, bounded_events, failure, header, is_events};

type Headers = HashMap<HeaderName, HeaderValue>;
type HttpResult<T> = Result<T, StreamableHttpError<CallError>>;

pub(super) fn transport(
    address: &Address,
    inbox: Inbox,
) -> Result<StreamableHttpClientTransport<Http>, OpenError> {
    let mut config = StreamableHttpClientTransportConfig::with_uri(address.url.as_str());
    // A new session would hide that the server lost the old one.
    config.reinit_on_expired_session = false;
    let http = Http { client: client::build(address)?, url: address.url.clone(), inbox };
    Ok(StreamableHttpClientTransport::with_client(http, config))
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
        if let Delivery::ForRmcp(reply) = self.inbox.sort(&body) {
            return Ok(Posted::Json(*reply, session));
        }
        Err(CallError::Malformed(self.inbox.suspicion().unwrap_or_else(|| {
            let quoted = quote(body.trim_ascii());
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
            Delivery::ForRmcp(message) => serde_json::to_string(&message).ok(),
            Delivery::Noise if awaited.is_some() => {
                let quoted = quote(data.as_bytes());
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
    ) -> HttpResult<Posted> {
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
    ) -> HttpResult<()> {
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
    ) -> HttpResult<Events> {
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
