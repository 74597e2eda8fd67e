//! rmcp's client on either transport: its start, one request, and its end.

use std::time::Duration;

use futures::FutureExt;
use rmcp::RoleClient;
use rmcp::model::{
    ClientCapabilities, ClientConfig, ClientRequest, CustomRequest, Implementation, ProtocolVersion,
};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, ClientServiceExt, PeerRequestOptions,
    RunningService,
};
use rmcp::transport::Transport;
use serde_json::{Value, json};

use super::deadline::Deadline;
use super::inbox::{Inbox, Reply};
use super::process::Process;
use super::target::Place;
use super::{CallError, OpenError, ProcessOutput, Secrets, Target, http, refusal, shape};

/// How long an HTTP server has to end its session.
const FAREWELL: Duration = Duration::from_secs(1);

/// A server may use rounds to have its client poll, so each waits this much longer than the last.
const PAUSE_STEP: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

/// What a server said about itself. It may hold secrets.
#[derive(Debug, Clone)]
pub struct ServerInfo {
    /// Its `serverInfo`, with `name` and `version`. A stateless server may leave it null.
    pub identity: Value,
    /// The version of the protocol in use.
    pub protocol_version: String,
    capabilities: Value,
    pub(super) is_stateless: bool,
}

impl ServerInfo {
    pub(crate) fn offers(&self, capability: &str) -> bool {
        !self.capabilities[capability].is_null()
    }
}

struct Unopened {
    error: OpenError,
    /// Whether the server refused the request itself, and not the connection or its credentials.
    may_be_stateless: bool,
}

#[derive(Default)]
pub(super) struct Client {
    inbox: Inbox,
    service: Option<RunningService<RoleClient, ClientConfig>>,
    process: Option<Process>,
}

impl Client {
    /// Tries the handshake, and turns to the stateless lifecycle if the server refuses it.
    ///
    /// rmcp's `Auto` goes the other way round. Older servers ignore its first request, or die of
    /// it, and one that ignores it cannot be told from one that is slow to start.
    pub async fn open(
        target: &Target,
        deadline: &Deadline<'_>,
    ) -> Result<(Client, ServerInfo), OpenError> {
        let refused = match Client::attempt(target, ClientLifecycleMode::Initialize, deadline).await
        {
            Err(Unopened { error, may_be_stateless: true }) => error,
            handshake => return handshake.map_err(|unopened| unopened.error),
        };
        let stateless =
            ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::LATEST] };
        match Client::attempt(target, stateless, deadline).await {
            Ok(opened) => Ok(opened),
            Err(Unopened { error, .. }) if error.is_cancelled => Err(error),
            // Most servers are not stateless, so the first refusal says more.
            Err(_) => Err(refused),
        }
    }

    async fn attempt(
        target: &Target,
        lifecycle: ClientLifecycleMode,
        deadline: &Deadline<'_>,
    ) -> Result<(Client, ServerInfo), Unopened> {
        let unstarted = |error| Unopened { error, may_be_stateless: false };
        let mut client = Client::default();
        let greeted = match target.place() {
            Place::Command(command) => {
                let started = Process::start(command, client.inbox.clone(), target.secrets());
                let (process, transport) = started.map_err(unstarted)?;
                client.process = Some(process);
                deadline.limit(client.greet(transport, lifecycle)).await
            }
            Place::Url(address) => {
                let transport =
                    http::transport(address, client.inbox.clone()).map_err(unstarted)?;
                deadline.limit(client.greet(transport, lifecycle)).await
            }
        };
        let cause = match greeted {
            Ok(info) => return Ok((client, info)),
            Err(cause) => client.inbox.explain(cause).redacted(target.secrets()),
        };
        client.close().await;
        let mut error = refusal::at_start(&cause, target, deadline.timeout);
        *error.diagnostics = client.diagnostics(target.secrets());
        let may_be_stateless = matches!(
            cause,
            CallError::Rpc { .. } | CallError::Http { status: 400 | 404..=428, .. }
        );
        Err(Unopened { error, may_be_stateless })
    }

    async fn greet(
        &mut self,
        transport: impl Transport<RoleClient> + 'static,
        lifecycle: ClientLifecycleMode,
    ) -> Result<ServerInfo, CallError> {
        let identity = Implementation::new("casewise", env!("CARGO_PKG_VERSION"));
        let mut config = ClientConfig::new(ClientCapabilities::default(), identity);
        config.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
        let mut reply = self.inbox.expect()?;
        let mut serving = std::pin::pin!(config.serve_with_lifecycle(transport, lifecycle));
        let served = tokio::select! {
            biased;
            Ok(Err(error)) = &mut reply => return Err(error),
            served = &mut serving => served,
        };
        let service = match (served, reply.try_recv()) {
            (_, Ok(Err(error))) => return Err(error),
            (served, _) => served.map_err(from_greeting)?,
        };
        let peer = service.peer_info().ok_or_else(lost)?;
        self.service = Some(service);
        Ok(ServerInfo {
            identity: json!(peer.server_info),
            protocol_version: peer.protocol_version.to_string(),
            capabilities: json!(peer.capabilities),
            is_stateless: !peer.protocol_version.has_initialize(),
        })
    }

    /// Repeats a request with the server's latest `requestState`, until the result is complete.
    /// All rounds share the deadline.
    pub async fn complete(
        &self,
        method: &str,
        mut params: Value,
        deadline: &Deadline<'_>,
    ) -> Reply {
        let mut pause = Duration::ZERO;
        loop {
            let result = self.request(method, params.clone(), deadline).await?;
            if !shape::is_unfinished(&result) {
                return Ok(result);
            }
            let state = shape::request_state(&result).map_err(CallError::Malformed)?;
            params["requestState"] = state.into();
            deadline.limit(tokio::time::sleep(pause).map(Ok)).await?;
            pause = LONGEST_PAUSE.min(pause + PAUSE_STEP);
        }
    }

    /// A custom request passes by rmcp's response cache, and takes any JSON as its arguments.
    pub async fn request(&self, method: &str, params: Value, deadline: &Deadline<'_>) -> Reply {
        deadline.remaining()?;
        let service = self.service.as_ref().ok_or_else(lost)?;
        let mut reply = self.inbox.expect()?;
        let request = ClientRequest::CustomRequest(CustomRequest::new(method, Some(params)));
        let sent = service.send_cancellable_request(request, PeerRequestOptions::no_options());
        let mut handle = deadline.limit(async { sent.await.map_err(|_| lost()) }).await?;
        let answered = async {
            tokio::select! {
                biased;
                reply = &mut reply => reply.unwrap_or_else(|_| Err(lost())),
                // What the server itself says comes through the inbox, so this is a broken stream.
                Ok(Err(_)) = &mut handle.rx => reply.try_recv().unwrap_or_else(|_| {
                    Err(self.inbox.suspicion().map_or_else(lost, CallError::Malformed))
                }),
            }
        };
        let outcome = deadline.limit(answered).await;
        if matches!(outcome, Err(CallError::Timeout | CallError::Cancelled)) {
            tokio::spawn(handle.cancel(None));
        }
        outcome.map_err(|error| self.inbox.explain(error))
    }

    pub fn is_lost(&self) -> bool {
        self.inbox.is_lost()
    }

    pub fn diagnostics(&self, secrets: &Secrets) -> ProcessOutput {
        self.process.as_ref().map(|process| process.diagnostics(secrets)).unwrap_or_default()
    }

    /// A second call does nothing.
    pub async fn close(&mut self) {
        let service = self.service.take();
        match (&mut self.process, service) {
            (Some(process), _) => process.end().await,
            (None, Some(mut service)) => drop(service.close_with_timeout(FAREWELL).await),
            (None, None) => {}
        }
    }
}

fn lost() -> CallError {
    CallError::Lost("the connection to the server was lost".to_owned())
}

fn from_greeting(error: ClientInitializeError) -> CallError {
    match error {
        ClientInitializeError::ExpectedInitResult(_) => CallError::Malformed(
            "`initialize` must give `protocolVersion`, `capabilities` and `serverInfo`".to_owned(),
        ),
        ClientInitializeError::NoCompatibleProtocolVersion { server_supported, .. } => {
            let versions = json!(server_supported);
            CallError::Malformed(format!("the server speaks only unknown versions, {versions}"))
        }
        ClientInitializeError::ResponseDecode { .. } => CallError::Malformed(error.to_string()),
        _ => CallError::Lost("the server broke off the handshake".to_owned()),
    }
}
