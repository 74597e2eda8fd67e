//! The Casewise MCP server: arguments in, one library call, result out.
//!
//! This is a part of the `casewise` binary. Its Rust API may change in any release.

// The tool sets share their helpers, and a build without some set leaves a few unused.
#![cfg_attr(not(all(feature = "servers", feature = "web")), allow(dead_code))]

mod prompts;
mod roots;
mod server;
mod tools;
mod wire;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use casewise::Monitor;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

pub use tools::ToolSet;
pub use tools::runs::Settings as RunsSettings;
#[cfg(feature = "servers")]
pub use tools::servers::Settings as ServersSettings;

use server::Server;
use tools::{State, runs};

/// That of a main thread, so that a spec which works on the command line works here.
const STACK_BYTES: usize = 8 << 20;
const POLL: Duration = Duration::from_millis(200);
/// How long the client has to take the last replies.
const FAREWELL: Duration = Duration::from_secs(2);

/// What the server offers.
#[derive(Debug)]
pub struct Settings {
    /// The sets of tools.
    pub sets: Vec<ToolSet>,
    /// Absolute paths of the folders that tools may use, besides the client's roots.
    pub roots: Vec<PathBuf>,
    /// For the set `servers`.
    #[cfg(feature = "servers")]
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
        #[cfg(feature = "servers")]
        servers: tools::servers::State::new(settings.servers),
        runs: runs::State::new(settings.runs),
    };
    let server = Server::new(settings.sets, settings.roots, state);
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
    let (transport, exchange) = wire::open();
    let result = match server.serve(transport).await {
        Ok(session) => session.waiting().await.map(drop).map_err(io::Error::other),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    };
    // The client may have left, or stopped reading.
    let _ = tokio::time::timeout(FAREWELL, exchange.abandon()).await;
    result
}

async fn stopped(monitor: &dyn Monitor) {
    while !monitor.should_stop() {
        tokio::time::sleep(POLL).await;
    }
}
