//! The protocol's requests, handed to the tools and prompts.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use casewise::Monitor;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse,
    Implementation, ListPromptsResult, ListToolsResult, PaginatedRequestParams, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::RwLock;

use crate::prompts;
use crate::roots::{self, Roots};
use crate::tools::{self, Call, Definition, Reply, State, ToolError, ToolSet};

const TIME_TO_END: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Server {
    sets: Vec<ToolSet>,
    /// The folders of `--root`.
    roots: Vec<PathBuf>,
    state: Arc<State>,
    is_ending: Arc<AtomicBool>,
    /// Each running call holds it for reading.
    calls: Arc<RwLock<()>>,
}

impl Server {
    pub fn new(mut sets: Vec<ToolSet>, roots: Vec<PathBuf>, state: State) -> Server {
        sets.sort();
        sets.dedup();
        Server {
            sets,
            roots,
            state: state.into(),
            is_ending: Arc::default(),
            calls: Arc::default(),
        }
    }

    /// Stops the running calls, and gives them time to end the programs that they started.
    pub async fn end(self) {
        self.is_ending.store(true, Ordering::Relaxed);
        let _ = tokio::time::timeout(TIME_TO_END, self.calls.write()).await;
        let close = tokio::task::spawn_blocking(move || {
            #[cfg(feature = "servers")]
            self.state.servers.close();
            self.state.runs.close();
        });
        let _ = tokio::time::timeout(TIME_TO_END, close).await;
    }

    fn tools(&self) -> impl Iterator<Item = &'static Definition> {
        self.sets.iter().flat_map(|set| set.tools())
    }

    fn tool(&self, name: &str) -> Result<&'static Definition, ErrorData> {
        self.tools().find(|tool| tool.name == name).ok_or_else(|| {
            let names = self.tools().map(|tool| tool.name).collect::<Vec<_>>().join(", ");
            let message = format!(
                "there is no tool `{name}`; use one of {names}. `casewise mcp --tools` adds sets"
            );
            ErrorData::invalid_params(message, None)
        })
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let instructions: Vec<_> = self.sets.iter().map(|set| set.instructions()).collect();
        ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_tools().build())
            .with_server_info(Implementation::new("casewise", env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions.join("\n\n"))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools().map(Definition::describe).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        log::debug!("{} started", request.name);
        let tool = self.tool(&request.name)?;
        let arguments = request.arguments.unwrap_or_default();
        let mut folders = Vec::new();
        if tool.uses_files(&arguments) {
            folders = match roots::find(&context, request.input_responses.as_ref(), &self.roots)
                .await
            {
                Ok(Roots::Known(folders)) => folders,
                Ok(Roots::Ask(question)) => return Ok(question.into()),
                Err(why) => {
                    let hint = "start the server with `--root FOLDER`; or send text in place of \
                                paths, and leave `output` out";
                    return Ok(respond(Err(ToolError::new(why, hint))));
                }
            };
        }
        let monitor = Arc::new(Cancellation { context, is_ending: self.is_ending.clone() });
        let call = Call { arguments, folders, monitor, state: self.state.clone() };
        let running = self.calls.clone().read_owned().await;
        // Off the runtime, so that it keeps answering, and so that a panic still gets a reply.
        let reply = tokio::task::spawn_blocking(move || (tool.call(&call), running).0).await;
        log::debug!("{} ended", request.name);
        Ok(respond(reply.unwrap_or_else(|panic| {
            Err(ToolError::new(panic, "this is a bug in Casewise; please report it"))
        })))
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        prompts::get(&request.name, &request.arguments.unwrap_or_default()).map(Into::into)
    }
}

fn respond(reply: Reply) -> CallToolResponse {
    tools::to_result(reply).into()
}

/// Stops a call when the client cancels it, or leaves.
struct Cancellation {
    context: RequestContext<RoleServer>,
    is_ending: Arc<AtomicBool>,
}

impl Monitor for Cancellation {
    fn should_stop(&self) -> bool {
        self.context.ct.is_cancelled() || self.is_ending.load(Ordering::Relaxed)
    }
}
