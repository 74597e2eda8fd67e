//! The transport on standard input and output, on which every request gets a reply or an error.
//!
//! rmcp's own transport drops what it cannot parse, which leaves the client waiting for ever.

mod envelope;
mod line;
mod verbatim;

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde_json::json;
use tokio::io::{self, AsyncWriteExt, BufReader, Stdout};
use tokio::sync::mpsc;

use envelope::Envelope;
use line::Line;

const BUFFER_BYTES: usize = 64 << 10;

/// What rmcp reads from and writes to.
pub struct Stdio {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    exchange: Arc<Exchange>,
}

/// The output, and the requests that are waiting for a reply in either direction.
pub struct Exchange {
    output: tokio::sync::Mutex<Stdout>,
    waiting: Mutex<Waiting>,
}

#[derive(Default)]
struct Waiting {
    from_client: HashSet<RequestId>,
    from_server: HashSet<RequestId>,
}

/// Starts reading. This must be called inside a runtime.
pub fn open() -> (Stdio, Arc<Exchange>) {
    let exchange = Arc::new(Exchange { output: io::stdout().into(), waiting: Mutex::default() });
    let (sender, incoming) = mpsc::channel(1);
    let reader = exchange.clone();
    tokio::spawn(async move {
        if let Err(error) = reader.read(sender).await {
            log::debug!("stopped reading messages: {error}");
        }
    });
    (Stdio { incoming, exchange: exchange.clone() }, exchange)
}

impl Exchange {
    /// Gives an error to each request that is still without a reply when the session ends.
    pub async fn abandon(&self) -> io::Result<()> {
        let ids = std::mem::take(&mut self.waiting().from_client);
        let why = "the server's input was closed before this request was done";
        let error = ErrorData::internal_error(why, None);
        let lines: String =
            ids.iter().map(|id| error_line(&json!(id).to_string(), &error)).collect();
        // Even with nothing to add, this waits for a reply that is being written.
        self.write(&lines).await
    }

    async fn read(&self, sender: mpsc::Sender<ClientJsonRpcMessage>) -> io::Result<()> {
        let mut input = BufReader::with_capacity(BUFFER_BYTES, io::stdin());
        while let Some(line) = Line::read(&mut input).await? {
            if line.is_blank() {
                continue;
            }
            let message = match line.message().and_then(|message| self.admit(message)) {
                Ok(message) => message,
                Err(error) => self.refuse(&line.envelopes, error).await?,
            };
            if let Some(message) = message {
                sender.send(message).await.map_err(|_| io::ErrorKind::BrokenPipe)?;
            }
        }
        Ok(())
    }

    /// Gives the message back if rmcp is to see it.
    fn admit(
        &self,
        message: ClientJsonRpcMessage,
    ) -> Result<Option<ClientJsonRpcMessage>, ErrorData> {
        let mut waiting = self.waiting();
        let is_wanted = match &message {
            JsonRpcMessage::Request(request) => {
                // rmcp would answer only one of the two.
                if !waiting.from_client.insert(request.id.clone()) {
                    return Err(line::invalid("a request with this `id` is still running"));
                }
                true
            }
            JsonRpcMessage::Notification(message) => {
                if let ClientNotification::CancelledNotification(cancel) = &message.notification
                    && let Some(id) = &cancel.params.request_id
                {
                    waiting.from_client.remove(id);
                }
                true
            }
            // Before the handshake, a response to nothing would end rmcp's session.
            reply => answered_id(reply).is_some_and(|id| waiting.from_server.remove(id)),
        };
        Ok(is_wanted.then_some(message))
    }

    /// Answers each request on a line that cannot be served. A response to a request of the server
    /// gets no answer: it is given back as an error, for the call that is waiting for it.
    async fn refuse(
        &self,
        envelopes: &[Envelope],
        error: ErrorData,
    ) -> io::Result<Option<ClientJsonRpcMessage>> {
        log::debug!("{}", error.message);
        let mut failed = None;
        let unknown = [Envelope::default()];
        for Envelope { id, method, has_outcome } in
            if envelopes.is_empty() { &unknown[..] } else { envelopes }
        {
            match (id.as_deref(), method) {
                (id, None) if *has_outcome => {
                    let id = id.and_then(|id| serde_json::from_str(id).ok());
                    failed = id.filter(|id| self.waiting().from_server.remove(id)).or(failed);
                }
                (None, Some(method)) if method.starts_with("notifications/") => {}
                (id, _) => self.write(&error_line(id.unwrap_or("null"), &error)).await?,
            }
        }
        Ok(failed.map(|id| ClientJsonRpcMessage::error(error, Some(id))))
    }

    async fn write(&self, lines: &str) -> io::Result<()> {
        let mut output = self.output.lock().await;
        output.write_all(lines.as_bytes()).await?;
        output.flush().await
    }

    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        if let JsonRpcMessage::Request(request) = &message {
            self.exchange.waiting().from_server.insert(request.id.clone());
        } else if let Some(id) = answered_id(&message) {
            self.exchange.waiting().from_client.remove(id);
        }
        // A task of its own writes the whole line, even if rmcp drops the future.
        let exchange = self.exchange.clone();
        let writing = tokio::spawn(async move {
            exchange.write(&(serde_json::to_string(&message)? + "\n")).await
        });
        async { writing.await? }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn answered_id<Q, R, N>(message: &JsonRpcMessage<Q, R, N>) -> Option<&RequestId> {
    match message {
        JsonRpcMessage::Response(response) => Some(&response.id),
        JsonRpcMessage::Error(error) => error.id.as_ref(),
        JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_) => None,
    }
}

/// `id` is JSON text, so that one which no Rust type holds goes back as it came.
fn error_line(id: &str, error: &ErrorData) -> String {
    format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"error\":{}}}\n", json!(error))
}
