//! Testing a server step by step, on one connection that is held between the steps.

mod calls;
mod destination;
mod error;
mod reply;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use casewise::Monitor;
use serde_json::{Value, json};

pub use calls::Step;
pub use destination::Destination;
pub use error::StepError;

use crate::check::Check;
use crate::connection::{Connection, Target};
use crate::overview::Overview;
use error::StepErrorKind;

/// Holds at most one connection. Each method gives a result of mcp-test-mcp, without secrets.
///
/// Steps run one at a time.
#[derive(Default)]
pub struct Inspector(Mutex<Option<OpenConnection>>);

struct OpenConnection {
    connection: Connection,
    overview: Overview,
}

impl Inspector {
    /// Connects, in place of any connection that is held.
    pub fn connect(&self, target: &Target, monitor: Arc<dyn Monitor>) -> Value {
        let start = Instant::now();
        let mut held = self.held();
        // The old server may hold a port or a file that the new one needs.
        *held = None;
        match Connection::open(target, Check::TIMEOUT, monitor) {
            Ok(connection) => {
                let overview = Overview::new(target, &connection);
                let message = format!("Connected to {target}");
                let keys = json!({ "connection": overview, "message": message });
                *held = Some(OpenConnection { connection, overview });
                reply::success(keys, start)
            }
            Err(error) => {
                let problem = StepError::of_opening(error, target);
                reply::failure(problem, json!({ "connection": null }), start)
            }
        }
    }

    /// Disconnects, and ends the server's process if it has one.
    pub fn disconnect(&self) -> Value {
        let start = Instant::now();
        let server = self.held().take().map(|held| held.overview.server_url);
        let message = match &server {
            Some(server) => format!("Disconnected from {server}"),
            None => "There was no connection".to_owned(),
        };
        reply::success(json!({ "was_connected": server.is_some(), "message": message }), start)
    }

    /// Whether a connection is held, and what it has done.
    pub fn status(&self) -> Value {
        let start = Instant::now();
        let keys = match live(&mut self.held()) {
            Ok(OpenConnection { overview, .. }) => {
                let message = format!("Connected to {}", overview.server_url);
                json!({ "connected": true, "connection": overview, "message": message })
            }
            Err(problem) => {
                json!({ "connected": false, "connection": null, "message": problem.message })
            }
        };
        reply::success(keys, start)
    }

    /// Takes a step on the held connection.
    pub fn take(&self, step: &Step<'_>, monitor: Arc<dyn Monitor>) -> Value {
        let start = Instant::now();
        let (key, nothing) = step.result_key();
        match live(&mut self.held()).and_then(|held| held.take(step, monitor)) {
            Ok(result) => reply::success(json!({ key: result }), start),
            Err(problem) => reply::failure(problem, json!({ key: nothing }), start),
        }
    }

    fn held(&self) -> MutexGuard<'_, Option<OpenConnection>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl OpenConnection {
    fn take(&mut self, step: &Step<'_>, monitor: Arc<dyn Monitor>) -> Result<Value, StepError> {
        self.connection.set_monitor(monitor);
        let mut outcome = step.run(&mut self.connection, &mut self.overview.statistics);
        let secrets = self.connection.secrets();
        match &mut outcome {
            Ok(result) => secrets.redact_json(result),
            Err(problem) => {
                self.overview.statistics.errors += 1;
                problem.redact(secrets);
                problem.add_diagnostics(&self.connection.diagnostics());
            }
        }
        outcome
    }
}

/// The held connection, unless its server has gone: then it is let go.
fn live(held: &mut Option<OpenConnection>) -> Result<&mut OpenConnection, StepError> {
    let hint = "call `connect_to_server`";
    if let Some(OpenConnection { connection, .. }) = held.take_if(|held| held.connection.is_lost())
    {
        let mut problem =
            StepError::new(StepErrorKind::NotConnected, "The connection was lost", hint);
        problem.add_diagnostics(&connection.close());
        return Err(problem);
    }
    held.as_mut()
        .ok_or_else(|| StepError::new(StepErrorKind::NotConnected, "No server is connected", hint))
}
