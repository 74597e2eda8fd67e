//! The Casewise MCP server: arguments in, one library call, result out.
//!
//! This is a part of the `casewise` binary. Its Rust API may change in any release.

mod prompts;
mod roots;
mod server;
mod tools;
mod verbatim;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use casewise::Monitor;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

pub use tools::ToolSet;
pub use tools::runs::Settings as RunsSettings;
pub use tools::servers::Settings as ServersSettings;

use server::Server;
use tools::{State, runs, servers};

/// That of a main thread, so that a spec which works on the command line works here.
const STACK_BYTES: usize = 8 << 20;
const POLL: Duration = Duration::from_millis(200);

/// What the server offers.
#[derive(Debug)]
pub struct Settings {
    /// The sets of tools.
    pub sets: Vec<ToolSet>,
    /// For the set `servers`.
    pub servers: ServersSettings,
    /// For the set `runs`.
    pub runs: RunsSettings,
}

/// Serves on standard input and output, until the client leaves or `monitor` says to stop.
///
/// This starts its own async runtime, so it must not be called from inside one.
pub fn serve_stdio(settings: Settings, monitor: Arc<dyn Monitor>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .thread_stack_size(STACK_BYTES)
        .build()?;
    let state = State {
        servers: servers::State::new(settings.servers),
        runs: runs::State::new(settings.runs),
    };
    let server = Server::new(settings.sets, state);
    let result = runtime.block_on(async {
        let result = tokio::select! {
            result = serve(server.clone()) => result,
            () = stopped(&*monitor) => Ok(()),
        };
        server.end().await;
        result
    });
    // A read of standard input cannot be cancelled.
    runtime.shutdown_background();
    result
}

async fn serve(server: Server) -> io::Result<()> {
    let transport = (verbatim::relay(tokio::io::stdin()), tokio::io::stdout());
    match server.serve(transport).await {
        Ok(session) => session.waiting().await.map(drop).map_err(io::Error::other),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    }
}

async fn stopped(monitor: &dyn Monitor) {
    while !monitor.should_stop() {
        tokio::time::sleep(POLL).await;
    }
}
