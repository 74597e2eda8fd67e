//! The protocol's requests, handed to the tools and prompts.

use std::sync::Arc;

use casewise::Monitor;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse,
    Implementation, ListPromptsResult, ListToolsResult, PaginatedRequestParams, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use crate::prompts;
use crate::roots::{self, Roots};
use crate::tools::{self, Call, Failure, Reply};

const INSTRUCTIONS: &str = "\
Casewise turns a description of a function's inputs into a small test suite that covers their \
boundaries and combinations. Write the spec from the requirements rather than from the code, \
check it with validate-spec, and write the tests with generate-test-code. Save the spec beside \
the tests, and change them by editing the spec and generating again.";

pub struct Server;

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_tools().build())
            .with_server_info(Implementation::new("casewise", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        log::debug!("{} started", request.name);
        let run = tools::find(&request.name)?;
        let arguments = request.arguments.unwrap_or_default();
        let mut folders = Vec::new();
        if tools::uses_files(&arguments) {
            folders = match roots::find(&context, request.input_responses.as_ref()).await {
                Ok(Roots::Known(folders)) => folders,
                Ok(Roots::Ask(question)) => return Ok(question.into()),
                Err(why) => {
                    let hint = "send text in place of paths, and leave `output` out";
                    return Ok(respond(Err(Failure::new(why, hint))));
                }
            };
        }
        let call = Call { arguments, folders, monitor: Arc::new(Cancellation(context)) };
        // Off the runtime, so that it keeps answering, and so that a panic still gets a reply.
        let reply = tokio::task::spawn_blocking(move || run(&call)).await;
        log::debug!("{} ended", request.name);
        Ok(respond(reply.unwrap_or_else(|panic| {
            Err(Failure::new(panic, "this is a bug in Casewise; please report it with the spec"))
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

/// Ends a search when the client cancels its request.
struct Cancellation(RequestContext<RoleServer>);

impl Monitor for Cancellation {
    fn should_stop(&self) -> bool {
        self.0.ct.is_cancelled()
    }
}
