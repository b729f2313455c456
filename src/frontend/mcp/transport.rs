//! MCP's stdio transport, such that every bad line gets an answer and calls keep their order.

use std::io::{self, Write};
use std::sync::Arc;

use regex::bytes::Regex;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequest, ClientJsonRpcMessage, ClientRequest, ErrorCode, JsonRpcMessage,
    JsonRpcRequest, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, mpsc, watch};

use super::queue::CallQueue;
use crate::frontend::request_lines::{self, RequestLine};
use crate::tools;

/// With this many calls unanswered, no more is read, so that a flood cannot fill the memory.
/// It is far above what runs at once, because a ping or a cancellation may come behind them.
const MOST_OPEN_CALLS: usize = 10_000;

/// Messages from stdin, which a thread of its own reads, and to stdout.
pub struct StdioTransport {
    messages: mpsc::Receiver<ClientJsonRpcMessage>,
    open_calls: Arc<Semaphore>,
    queue: CallQueue,
}

impl StdioTransport {
    /// `held_while_open` is dropped when stdin ends.
    pub fn open(held_while_open: watch::Sender<()>) -> io::Result<Self> {
        let (sender, messages) = mpsc::channel(1);
        std::thread::Builder::new().spawn(move || {
            // Whether stdin ends or fails, the session ends when `sender` is dropped.
            let _ = forward_stdin(&sender);
            drop(held_while_open);
        })?;
        Ok(Self {
            messages,
            open_calls: Arc::new(Semaphore::new(MOST_OPEN_CALLS)),
            queue: CallQueue::default(),
        })
    }
}

impl Transport<RoleServer> for StdioTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let written = write_line(&message);
        if written.is_err() {
            // A client that no longer reads has gone, whatever it does with our stdin.
            self.open_calls.close();
        }
        std::future::ready(written)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let permit = self.open_calls.clone().acquire_owned().await.ok()?;
        let mut message = self.messages.recv().await?;
        // Handlers start in no promised order, so a call takes its place here.
        if let JsonRpcMessage::Request(request) = &mut message
            && let ClientRequest::CallToolRequest(call) = &mut request.request
        {
            let tool = tools::named(&call.params.name);
            let ticket = if tool.is_some_and(|tool| tool.effects.changes_by_itself()) {
                self.queue.add_change()
            } else {
                self.queue.add_read()
            };
            // Both are dropped when the call's handler ends.
            call.extensions.insert(ticket);
            call.extensions.insert(Arc::new(permit));
        }
        Some(message)
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_line(message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    io::stdout().lock().write_all(&line)
}

/// Sends on each request and notification from stdin, and answers each line that is neither.
fn forward_stdin(messages: &mpsc::Sender<ClientJsonRpcMessage>) -> io::Result<()> {
    let mut stdin = io::stdin().lock();
    while let Some(line) = request_lines::next(&mut stdin)? {
        let line = match line {
            RequestLine::Whole(line) => line,
            RequestLine::TooLong { start, end } => {
                let id = find_id(&start, &end);
                reject(&id, ErrorCode::INVALID_REQUEST, request_lines::TOO_LONG)?;
                continue;
            }
        };
        match parse(&line) {
            Ok(message @ (JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_))) => {
                if messages.blocking_send(message).is_err() {
                    break;
                }
            }
            // This server asks nothing, so it awaits no answer.
            Ok(_) => {}
            Err(_) => reject_malformed(&line)?,
        }
    }
    Ok(())
}

/// Tries a tool call first: nearly every message is one, and rmcp would try many other kinds before it.
fn parse(line: &[u8]) -> serde_json::Result<ClientJsonRpcMessage> {
    match serde_json::from_slice::<JsonRpcRequest<CallToolRequest>>(line) {
        Ok(call) => Ok(JsonRpcMessage::request(call.request.into(), call.id)),
        Err(_) => serde_json::from_slice(line),
    }
}

/// Answers a line that is no message of MCP with an error, unless it is a notification.
fn reject_malformed(line: &[u8]) -> io::Result<()> {
    let message: Value = match serde_json::from_slice(line) {
        Ok(message) => message,
        Err(cause) => {
            let reason = format!("this is not JSON: {cause}");
            return reject(&find_id(line, line), ErrorCode::PARSE_ERROR, &reason);
        }
    };
    // A notification is never answered.
    if message["method"].is_string() && message.get("id").is_none() {
        return Ok(());
    }
    let reason = "this is not a JSON-RPC 2.0 request of MCP";
    reject(&message["id"], ErrorCode::INVALID_REQUEST, reason)
}

fn reject(id: &Value, code: ErrorCode, message: &str) -> io::Result<()> {
    write_line(&json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}))
}

/// The id of a request that cannot be parsed, so that its sender need not wait for ever. Clients
/// put it before the parameters or last.
fn find_id(start: &[u8], end: &[u8]) -> Value {
    const ID: &str = r#""id"\s*:\s*(-?[0-9]+|"[^"\\]*")"#;
    let before_parameters = format!(r"^\s*\{{[^{{]*{ID}\s*,");
    let last = format!(r"{ID}[^{{}}]*\}}\s*$");
    captured_json(&before_parameters, start)
        .or_else(|| captured_json(&last, end))
        .unwrap_or_default()
}

/// The JSON value in the first group of `pattern`.
fn captured_json(pattern: &str, text: &[u8]) -> Option<Value> {
    let groups = Regex::new(pattern).ok()?.captures(text)?;
    serde_json::from_slice(&groups[1]).ok()
}
