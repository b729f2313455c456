//! `at mcp`: the tools as a Model Context Protocol server on stdio.

mod transport;

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ProtocolVersion, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::watch;

use self::transport::Stdio;
use super::schema::{Format, definition};
use super::service::{Request, Service};
use crate::error::{About, Code, Result};
use crate::output::Ending;
use crate::tools;

/// How long a command may still take once the client has closed stdin, which a script does at once.
const FAREWELL: Duration = Duration::from_millis(500);

/// Most calls are over within this time, and falling asleep for them would take as long again.
const QUICK_CALL: Duration = Duration::from_micros(150);

struct Server {
    service: Arc<Service>,
    /// Closes when stdin ends.
    client: watch::Receiver<()>,
}

/// Serves until the client goes away. Its commands and jobs are tethered to this process, and end with it.
pub fn serve(service: Service) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .about("the server")?;
    let (present, client) = watch::channel(());
    let server = Server {
        service: Arc::new(service),
        client,
    };
    let transport = Stdio::open(present).about("stdin")?;
    let served = runtime.block_on(async {
        match server.serve(transport).await {
            Ok(running) => running
                .waiting()
                .await
                .map(drop)
                .map_err(|cause| cause.to_string()),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(cause.to_string()),
        }
    });
    runtime.shutdown_timeout(FAREWELL);
    served.map_err(|cause| Code::Io.error(format!("the MCP session failed: {cause}")))
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("at", env!("CARGO_PKG_VERSION")))
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        // The TypeScript client still offers this draft, whose tools are those of the first release.
        let draft = serde_json::from_value("2024-10-07".into()).ok();
        draft
            .into_iter()
            .chain(ProtocolVersion::KNOWN_VERSIONS.iter().cloned())
            .collect()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let workspace = self.service.workspace();
        let definitions = self
            .service
            .offer()
            .listed(workspace.policy())
            .map(|tool| definition(tool, Format::Mcp));
        serde_json::from_value(definitions.collect())
            .map(ListToolsResult::with_all_items)
            .map_err(internal)
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let runs_commands = tools::named(&call.name).is_some_and(|tool| tool.effects.runs);
        let cancelled = Arc::new(AtomicBool::new(false));
        let request = Request {
            tool: call.name.into(),
            arguments: call.arguments.unwrap_or_default(),
            cancelled: cancelled.clone(),
        };
        let service = self.service.clone();
        let mut work = tokio::task::spawn_blocking(move || {
            let mut stdout = Vec::new();
            let ending = service.call(request, &mut stdout);
            result(stdout, ending)
        });
        let began = Instant::now();
        while !work.is_finished() && began.elapsed() < QUICK_CALL {
            std::thread::yield_now();
        }
        tokio::select! {
            done = &mut work => return done.map(Into::into).map_err(internal),
            () = context.ct.cancelled() => {}
            () = self.abandoned(), if runs_commands => {}
        }
        cancelled.store(true, Ordering::Relaxed);
        work.await.map(Into::into).map_err(internal)
    }
}

impl Server {
    async fn abandoned(&self) {
        // Nothing is ever sent, so this ends when the sender is dropped.
        let _ = self.client.clone().changed().await;
        tokio::time::sleep(FAREWELL).await;
    }
}

/// What a shell user would see on both streams, as one text, and then the images.
fn result(mut text: Vec<u8>, ending: Ending) -> CallToolResult {
    if !text.is_empty() && !ending.stderr.is_empty() && !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    text.extend(ending.stderr);
    // Some model APIs refuse an empty text.
    let text = ContentBlock::text(if text.is_empty() {
        "[no output]".into()
    } else {
        text.to_str_lossy()
    });
    let images = ending
        .images
        .into_iter()
        .map(|image| ContentBlock::image(image.base64, image.mime));
    let content = std::iter::once(text).chain(images).collect();
    if ending.failed {
        CallToolResult::error(content)
    } else {
        CallToolResult::success(content)
    }
}

fn internal(cause: impl ToString) -> ErrorData {
    ErrorData::internal_error(cause.to_string(), None)
}
