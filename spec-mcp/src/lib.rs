//! The Casewise MCP server: arguments in, one library call, result out.

mod prompts;
mod roots;
mod server;
mod tools;
mod verbatim;

use std::io;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

/// That of a main thread, so that a spec which works on the command line works here.
const STACK_BYTES: usize = 8 << 20;

/// Serves the generator's tools and prompts on standard input and output, until the client leaves.
///
/// This starts its own async runtime, so it must not be called from inside one.
pub fn serve_stdio() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .thread_stack_size(STACK_BYTES)
        .build()?;
    let result = runtime.block_on(serve());
    // Nobody is left to read the result of a search that still runs.
    runtime.shutdown_background();
    result
}

async fn serve() -> io::Result<()> {
    let transport = (verbatim::relay(tokio::io::stdin()), tokio::io::stdout());
    match server::Server.serve(transport).await {
        Ok(session) => session.waiting().await.map(drop).map_err(io::Error::other),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    }
}
