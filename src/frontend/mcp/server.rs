//! The answers to MCP's requests.

use std::borrow::Cow;
use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use bstr::ByteSlice;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ProtocolVersion,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::{Semaphore, watch};

use super::queue::Ticket;
use super::transport::StdioTransport;
use crate::error::{About, Code, Error, Result};
use crate::frontend::schema::{Api, listed_definitions};
use crate::frontend::service::{Call, Service};
use crate::output::Ending;
use crate::tools;

/// How long a command may still take once the client has closed stdin, which a script does at once.
const GRACE_PERIOD: Duration = Duration::from_millis(500);

/// Hosts give up on a call that stays silent, some after a minute.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(3);

const MOST_RUNNING_CALLS: usize = 128;

/// The handler that rmcp calls for each request.
struct McpServer {
    service: Arc<Service>,
    /// Closes when stdin ends.
    stdin_open: watch::Receiver<()>,
    running_calls: Semaphore,
}

/// Serves until the client goes away. Its commands and jobs end with this process.
pub fn serve(service: Service) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .about("the server")?;
    let (held_by_reader, stdin_open) = watch::channel(());
    let transport = StdioTransport::open(held_by_reader).about("stdin")?;
    let server = McpServer {
        service: Arc::new(service),
        stdin_open,
        running_calls: Semaphore::new(MOST_RUNNING_CALLS),
    };
    let served = runtime.block_on(run_session(server, transport));
    runtime.shutdown_timeout(GRACE_PERIOD);
    served
}

async fn run_session(server: McpServer, transport: StdioTransport) -> Result<()> {
    let session = match server.serve(transport).await {
        Ok(session) => session,
        Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
        Err(cause) => return Err(session_failed(cause)),
    };
    session.waiting().await.map_err(session_failed)?;
    Ok(())
}

impl ServerHandler for McpServer {
    fn get_info(&self) -> ServerConfig {
        let mut instructions = include_str!("instructions.md").to_owned();
        let listed = self
            .service
            .options
            .listed(self.service.workspace().policy());
        if listed.iter().any(|tool| tool.name == "edit") {
            instructions += include_str!("change_instructions.md");
        }
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("at", env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions)
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        // The TypeScript client still offers this draft, whose tools are those of the first release.
        let draft = serde_json::from_value("2024-10-07".into()).ok();
        let released = ProtocolVersion::KNOWN_VERSIONS.iter().cloned();
        draft.into_iter().chain(released).collect()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let workspace = self.service.workspace();
        let definitions = listed_definitions(Api::Mcp, self.service.options, workspace.policy());
        let tools = serde_json::from_value(definitions).map_err(internal_error)?;
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        mut context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let ticket = context.extensions.remove::<Ticket>();
        tokio::select! {
            result = self.answer(request, ticket, &context) => result.map(Into::into),
            never = report_progress(&context) => match never {},
        }
    }
}

impl McpServer {
    /// Runs a call once its `ticket` allows.
    async fn answer(
        &self,
        request: CallToolRequestParams,
        mut ticket: Option<Ticket>,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        // Even a call that is refused or cancelled waits, as the calls after it wait only for it.
        if let Some(ticket) = &mut ticket {
            ticket.wait().await;
        }
        let arguments = request.arguments.unwrap_or_default();
        let call = match self.service.parse(&request.name, arguments) {
            Ok(call) => call,
            Err(error) => return Ok(to_result(|sink| self.service.refuse(error, sink))),
        };
        // A command or a download may take minutes, for which other calls should not stand still.
        if call.only_waits() {
            drop(ticket.take());
        }
        let _permit = self.running_calls.acquire().await.map_err(internal_error)?;
        if context.ct.is_cancelled() {
            return Err(internal_error("the call was cancelled before it began"));
        }
        let runs_commands = tools::named(&request.name).is_some_and(|tool| tool.effects.runs);
        self.run_on_thread(call, runs_commands, context).await
    }

    /// Runs `call` to its end. It is told to stop if it is cancelled, or if it runs commands and
    /// the client has gone.
    async fn run_on_thread(
        &self,
        call: Call,
        runs_commands: bool,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        let cancelled = call.cancelled.clone();
        let service = self.service.clone();
        let mut work =
            tokio::task::spawn_blocking(move || to_result(|sink| service.answer(call, sink)));
        tokio::select! {
            done = &mut work => return done.map_err(internal_error),
            () = context.ct.cancelled() => {}
            () = self.client_gone(), if runs_commands => {}
        }
        cancelled.store(true, Ordering::Relaxed);
        work.await.map_err(internal_error)
    }

    /// Returns once stdin has been closed for the grace period.
    async fn client_gone(&self) {
        // Nothing is ever sent, so this ends when the channel closes.
        let _ = self.stdin_open.clone().changed().await;
        tokio::time::sleep(GRACE_PERIOD).await;
    }
}

/// Tells the client again and again that a call goes on, if it asked for progress.
async fn report_progress(context: &RequestContext<RoleServer>) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else {
        return std::future::pending().await;
    };
    let mut elapsed = Duration::ZERO;
    loop {
        tokio::time::sleep(PROGRESS_INTERVAL).await;
        elapsed += PROGRESS_INTERVAL;
        let progress = ProgressNotificationParam::new(token.clone(), elapsed.as_secs_f64());
        // If the client has gone, the call learns that by itself.
        let _ = context.peer.notify_progress(progress).await;
    }
}

/// What `reply` would show a shell user on both streams, as one text, and then its images.
fn to_result(reply: impl FnOnce(&mut Vec<u8>) -> Ending) -> CallToolResult {
    let mut text = Vec::new();
    let ending = reply(&mut text);
    if !text.is_empty() && !ending.stderr.is_empty() && !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    text.extend(ending.stderr);
    // Some model APIs refuse an empty text.
    if text.is_empty() {
        text.extend(b"[no output]");
    }
    let mut content = vec![ContentBlock::text(text.to_str_lossy())];
    for image in ending.images {
        content.push(ContentBlock::image(image.base64, image.mime));
    }
    if ending.failed {
        CallToolResult::error(content)
    } else {
        CallToolResult::success(content)
    }
}

fn session_failed(cause: impl std::fmt::Display) -> Error {
    Code::Io.error(format!("the MCP session failed: {cause}"))
}

fn internal_error(cause: impl ToString) -> ErrorData {
    ErrorData::internal_error(cause.to_string(), None)
}
