//! Sorts what a server sends, and hands the awaited reply to the caller untouched.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, GetMeta, RequestId, ServerJsonRpcMessage, ServerResult,
};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::oneshot;

use super::text::quote;
use super::{CallError, parse_json, shape};

/// Each request of the server takes memory until it has read our answer, which it may never do.
const MOST_SERVER_REQUESTS: u32 = 1000;

pub(super) type Reply = Result<Value, CallError>;

/// What is left to do with a line or an event.
pub(super) enum Delivery {
    ForRmcp(Box<ServerJsonRpcMessage>),
    Done,
    /// It is no protocol message.
    Noise,
}

/// Requests go one at a time, so at most one reply is awaited.
#[derive(Clone, Default)]
pub(super) struct Inbox(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    caller: Option<oneshot::Sender<Reply>>,
    awaited: Option<Awaited>,
    /// What looked like the reply, but might have been a log line with the real one to follow.
    suspicion: Option<String>,
    loss: Option<String>,
    last_id: i64,
    server_requests: u32,
}

struct Awaited {
    id: RequestId,
    /// Whether rmcp itself needs the content of the reply.
    concerns_rmcp: bool,
}

impl Inbox {
    /// Where the reply to the next request will arrive.
    pub fn expect(&self) -> Result<oneshot::Receiver<Reply>, CallError> {
        let mut state = self.state();
        if let Some(loss) = &state.loss {
            return Err(CallError::Lost(loss.clone()));
        }
        let (caller, reply) = oneshot::channel();
        *state = State { caller: Some(caller), last_id: state.last_id, ..State::default() };
        Ok(reply)
    }

    /// Notes a message on its way out, and gives its id if it is a request.
    pub fn sending(&self, message: &ClientJsonRpcMessage) -> Option<RequestId> {
        let ClientJsonRpcMessage::Request(message) = message else { return None };
        let concerns_rmcp = match &message.request {
            ClientRequest::CustomRequest(request) => {
                let is_stateless = message.request.get_meta().protocol_version().is_some();
                is_stateless && request.method == "tools/list"
            }
            _ => true,
        };
        let mut state = self.state();
        if let RequestId::Number(id) = message.id {
            state.last_id = id;
        }
        state.awaited = Some(Awaited { id: message.id.clone(), concerns_rmcp });
        Some(message.id.clone())
    }

    pub fn sort(&self, bytes: &[u8]) -> Delivery {
        if let Err(error) = shape::size(bytes) {
            self.fail(None, error);
            return Delivery::Done;
        }
        match parse_json(bytes) {
            Ok(message) => self.state().sort(message, bytes),
            Err(error) => self.state().sort_unreadable(bytes, &error),
        }
    }

    /// Fails the request with this id, or else whichever is awaited.
    pub fn fail(&self, id: Option<&RequestId>, error: CallError) {
        let mut state = self.state();
        if id.is_none() || id == state.awaited.as_ref().map(|awaited| &awaited.id) {
            state.answer(Err(error));
        }
    }

    /// Fails this request and all later ones.
    pub fn lose(&self, how: String) {
        let mut state = self.state();
        state.answer(Err(CallError::Lost(how.clone())));
        state.loss = Some(how);
    }

    pub fn is_lost(&self) -> bool {
        self.state().loss.is_some()
    }

    /// A time-out becomes what is likely to have caused it.
    pub fn explain(&self, error: CallError) -> CallError {
        match (error, self.state().suspicion.take()) {
            (CallError::Timeout, Some(suspicion)) => CallError::Malformed(suspicion),
            (error, _) => error,
        }
    }

    /// Notes why the reply may have been missed, unless a reason is known.
    pub fn suspect(&self, why: String) {
        self.state().suspicion.get_or_insert(why);
    }

    /// What made a reply seem to be something else, if anything did.
    pub fn suspicion(&self) -> Option<String> {
        self.state().suspicion.take()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn answer(&mut self, reply: Reply) {
        if let Some(caller) = self.caller.take() {
            // The caller may have stopped waiting.
            let _ = caller.send(reply);
        }
    }

    fn sort(&mut self, message: Value, bytes: &[u8]) -> Delivery {
        let has = |key| message.get(key).is_some();
        if has("method") {
            return if has("jsonrpc") { self.sort_request(&message) } else { Delivery::Noise };
        }
        let id = message.get("id").unwrap_or(&Value::Null);
        let number = id.as_i64().or_else(|| id.as_str()?.parse().ok());
        let has_outcome = has("result") || has("error");
        // A server that could not read a request cannot know its id.
        let is_awaited = (number == Some(self.last_id) && (has("jsonrpc") || has_outcome))
            || (id.is_null() && has("jsonrpc") && has("error"));
        if is_awaited {
            return self.sort_reply(message);
        }
        if has("jsonrpc") && number.is_some_and(|number| (0..self.last_id).contains(&number)) {
            return Delivery::Done;
        }
        if has("jsonrpc") {
            let id = quote(id.to_string().as_bytes());
            self.suspicion =
                Some(format!("its `id` is {id}, but the request's was {}", self.last_id));
        } else if message.get(0).is_some_and(|first| first.get("jsonrpc").is_some()) {
            self.suspicion = Some(format!("it is a batch: {}", quote(bytes)));
        }
        Delivery::Noise
    }

    fn sort_request(&mut self, message: &Value) -> Delivery {
        // No notification matters to a test.
        if message.get("id").is_none() || self.server_requests >= MOST_SERVER_REQUESTS {
            return Delivery::Done;
        }
        self.server_requests += 1;
        Box::deserialize(message).map_or(Delivery::Noise, Delivery::ForRmcp)
    }

    fn sort_reply(&mut self, message: Value) -> Delivery {
        let Some(Awaited { id, concerns_rmcp }) = self.awaited.take() else {
            return Delivery::Done;
        };
        let result = message.get("result").filter(|_| concerns_rmcp);
        let typed = result.and_then(|result| ServerResult::deserialize(result).ok());
        self.answer(shape::outcome(message));
        // Otherwise rmcp only has to learn that the request is over.
        let result = typed.unwrap_or_else(|| ServerResult::empty(()));
        Delivery::ForRmcp(Box::new(ServerJsonRpcMessage::response(result, id)))
    }

    fn sort_unreadable(&mut self, bytes: &[u8], error: &serde_json::Error) -> Delivery {
        let text = String::from_utf8_lossy(bytes);
        if text.contains("\"jsonrpc\"") && !text.contains("\"method\"") {
            let quoted = quote(bytes);
            if text.starts_with('{') {
                let why = format!("it is not JSON ({error}): {quoted}");
                self.answer(Err(CallError::Malformed(why)));
            } else {
                self.suspicion = Some(format!("a message must be one whole line: {quoted}"));
            }
        }
        Delivery::Noise
    }
}
